- case: Kubewarden's fsGroup default throws the security context away
  security: {runAsUser: 999}
  given:
  - &fsgroups
    kind: ClusterAdmissionPolicy
    metadata: {name: fsgroups}
    spec: &kubewarden
      module: registry://ghcr.io/kubewarden/policies/allowed-fsgroups-psp:v1.0.12
      mutating: true
      rules: &pods [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE]}]
      settings: {rule: MustRunAs, ranges: [{min: 5, max: 9}, {min: 1, max: 2}]}
  changes: {/spec/securityContext/fsGroup: 5 fsgroups derived, /spec/securityContext/runAsUser: null fsgroups derived}

- case: an fsGroup from admission makes widening a warning, and its owner is told what to change
  given: [*fsgroups]
  volume: {secret: {secretName: s, defaultMode: 0400}}
  container: {securityContext: {runAsUser: 0}}
  expect: [warning mode-widened]
  says: [ClusterAdmissionPolicy fsgroups set fsGroup 5, MayRunAs, "mutating: false"]

- case: without mutating it refuses
  given: [{<<: *fsgroups, spec: {<<: *kubewarden, mutating: false}}]
  expect: [error admission-refused]

- case: monitor mode does nothing
  security: {fsGroup: 77}
  given: [{<<: *fsgroups, spec: {<<: *kubewarden, mode: monitor}}]
  allowed: true

- case: another module is not passed over
  given: [{<<: *fsgroups, spec: {<<: *kubewarden, module: "registry://example.com/other:v1"}}]
  allowed: null
  notEvaluated: [ClusterAdmissionPolicy fsgroups]

- case: user-group-psp shadows a valid pod-level user
  security: {runAsUser: 150}
  given: [{<<: *fsgroups, spec: {<<: *kubewarden, module: user-group-psp, settings: {run_as_user: {rule: MustRunAs, ranges: [{min: 100, max: 200}]}}}}]
  identity: ["100:0 [0]"]

- case: Kubewarden's cluster policies run before Gatekeeper
  given:
  - *fsgroups
  - &assign
    kind: Assign
    metadata: {name: a}
    spec: &fsGroup
      applyTo: [{groups: [""], versions: [v1], kinds: [Pod]}]
      location: spec.securityContext.fsGroup
      parameters: {assign: {value: 3000}, pathTests: [{subPath: spec.securityContext.fsGroup, condition: MustNotExist}]}
  changes: {/spec/securityContext/fsGroup: 5 fsgroups derived}

- case: of two Assigns the later name wins
  given: [{<<: *assign, metadata: {name: b}, spec: {<<: *fsGroup, parameters: {assign: {value: 7}}}}, *assign]
  changes: {/spec/securityContext/fsGroup: 7 b derived}

- case: the API server has made the security context by the time that a path test looks
  given: [{<<: *assign, spec: {<<: *fsGroup, parameters: {assign: {value: 7}, pathTests: [{subPath: spec.securityContext, condition: MustNotExist}]}}}]
  changes: {}

- case: a schema conflict disables both
  given: [*assign, {<<: *assign, metadata: {name: b}, spec: {<<: *fsGroup, location: "spec.securityContext[name: x].y", parameters: {assign: {value: 7}}}}]
  changes: {}

- case: a keyed item is created
  given: [{<<: *assign, spec: {<<: *fsGroup, location: "spec.containers[name: side].image", parameters: {assign: {value: x}}}}]
  changes: {/spec/containers/1/name: side a derived}

- case: ModifySet merges and AssignImage keeps the other parts
  security: {supplementalGroups: [1]}
  given:
  - {kind: ModifySet, metadata: {name: m}, spec: {<<: *fsGroup, location: spec.securityContext.supplementalGroups, parameters: {values: {fromList: [1, 2]}}}}
  - {kind: AssignImage, metadata: {name: i}, spec: {<<: *fsGroup, location: "spec.containers[name:*].image", parameters: {assignDomain: mirror.example}}}
  changes: {/spec/securityContext/supplementalGroups/1: 2 m derived, /spec/containers/0/image: "mirror.example/app:1 i derived"}

- case: a selector on a namespace that is not known leaves the verdict open
  given: [{<<: *assign, spec: {<<: *fsGroup, match: {namespaceSelector: {matchLabels: {team: a}}}}}]
  allowed: null
  changes: {}

- case: a Deployment is mutated before its pod is made
  object: {kind: Deployment, metadata: {name: d}, spec: {template: {spec: {containers: [{name: app, image: x}]}}}}
  given:
  - *assign
  - {kind: Mutation, metadata: {name: m}, spec: {match: {kinds: [{kinds: [Deployment]}]}, location: spec.template.spec.securityContext.fsGroup, set: 4}}
  changes: {/spec/securityContext/fsGroup: 4 m derived}

- case: foreign webhooks and policies are listed if they could match
  given:
  - {kind: MutatingWebhookConfiguration, metadata: {name: mesh}, webhooks: [{name: inject.example.com, rules: *pods}]}
  - {kind: MutatingWebhookConfiguration, metadata: {name: opt-in}, webhooks: [{name: a.example.com, rules: *pods, objectSelector: {matchLabels: {a: b}}}]}
  - {kind: MutatingAdmissionPolicy, metadata: {name: cel}, spec: {matchConstraints: {resourceRules: *pods}}}
  - {kind: ClusterPolicy, metadata: {name: kyverno}, spec: {rules: [{match: {any: [{resources: {kinds: [Pod]}}]}, mutate: {}}]}}
  allowed: null
  notEvaluated: [MutatingWebhookConfiguration mesh, MutatingAdmissionPolicy cel, ClusterPolicy kyverno]

- case: a forbidden list is not an empty one
  given: [*assign]
  forbidden: [mutatingwebhookconfiguration/]
  allowed: null

- case: an expression that fails names the policy and the object
  given: [{kind: Mutation, metadata: {name: m}, spec: {location: spec.a, when: object.spec.nothing == 1, set: 1}}]
  errors: ["Mutation m on Pod default/p: when failed: key 'nothing' is not present in map."]

- case: a mistyped field
  objects: [{kind: Mutation, metadata: {name: m}, spec: {location: spec.a, wehn: "true", set: 1}}]
  errors: ["Mutation's spec has no field wehn; did you mean when?"]

- case: a bad expression
  objects: [{kind: Mutation, metadata: {name: m}, spec: {location: spec.a, when: "slef == 1", set: 1}}]
  errors: ["when is not valid CEL, at 1:1 of the expression: undeclared reference to 'slef'"]

- case: a Mutation never creates a keyed item
  given: [{kind: Mutation, metadata: {name: m}, spec: {location: "spec.containers[name: side].image", set: x}}]
  changes: {}

- case: a constant of the wrong type
  objects:
  - {kind: Mutation, metadata: {name: a}, spec: {location: metadata.labels.managed, set: true}}
  - {kind: Mutation, metadata: {name: b}, spec: {location: spec.securityContext, set: {fsGroup: "1"}}}
  errors: ["managed must be a string, not a boolean; put it in quotes", "fsGroup must be a whole number, not a string; write it without quotes"]

- case: a label's key with dots and no quotes, and a number in a variable
  objects:
  - {kind: Mutation, metadata: {name: a}, spec: {location: metadata.labels.example.team, setExpression: "'a'"}}
  - {kind: Mutation, metadata: {name: b}, spec: {location: "spec.containers[name: *].env", set: [{name: A, value: 5}]}}
  errors: ['labels holds only strings; quote a key that has dots, as in labels."example.team"', "value must be a string, not a number; put it in quotes"]

- case: other values that no API server could decode
  objects:
  - {kind: Mutation, metadata: {name: a}, spec: {location: spec.nodeSelector.spot, set: true}}
  - {kind: Mutation, metadata: {name: b}, spec: {location: spec.securityContext.supplementalGroups, set: ["1"]}}
  - {kind: Mutation, metadata: {name: c}, spec: {location: spec.securityContext.fsGroup.x, set: 1}}
  - {kind: Mutation, metadata: {name: d}, spec: {location: metadata.labels, set: hello}}
  errors:
  - spot must be a string, not a boolean; put it in quotes
  - supplementalGroups must be a whole number, not a string; write it without quotes
  - fsGroup must be a whole number, not a mapping
  - labels must be a mapping, not a string

- case: a custom kind may use the same names freely
  objects: [{kind: Mutation, metadata: {name: a}, spec: {match: {kinds: [{kinds: [HelmRelease]}]}, location: spec.values.securityContext.runAsUser, set: auto}}]

- case: a constraint whose match cannot be read stays in doubt, and an image policy is in no namespace
  metadata: {namespace: team}
  given:
  - {apiVersion: constraints.gatekeeper.sh/v1beta1, kind: Labels, metadata: {name: a}, spec: {match: {kinds: [{apiVersions: [v1]}]}}}
  - apiVersion: policies.kyverno.io/v1alpha1
    kind: ImageValidatingPolicy
    metadata: {name: b}
    spec: {matchConstraints: {resourceRules: [{apiGroups: [""], operations: [CREATE], resources: [pods]}]}}
  allowed: null
  notEvaluated: [ImageValidatingPolicy b, Labels a]

- case: the template of a Deployment's ReplicaSet is left alone
  object: &workload {kind: Deployment, metadata: {name: web}, spec: {template: {spec: {containers: [{name: app, image: x}]}}}}
  given: [&onReplicaSets {kind: Mutation, metadata: {name: m}, spec: {match: {kinds: [{kinds: [ReplicaSet]}]}, location: spec.template.spec.hostname, set: a}}]
  changes: {}

- case: that of a ReplicaSet by itself is not
  object: {<<: *workload, kind: ReplicaSet}
  given: [*onReplicaSets]
  changes: {/spec/hostname: a m derived}

- case: a Windows pod gets no Linux field
  spec: {os: {name: windows}}
  given:
  - {kind: Mutation, metadata: {name: a}, spec: {location: spec.securityContext.seccompProfile.type, set: RuntimeDefault}}
  - {kind: Mutation, metadata: {name: b}, spec: {location: spec.securityContext.runAsNonRoot, set: true}}
  changes: {/spec/securityContext/seccompProfile/type: null, /spec/securityContext/runAsNonRoot: true b derived}

- case: a computed value of the wrong type
  given: [{kind: Mutation, metadata: {name: m}, spec: {location: metadata.annotations, mergeExpression: "{'count': 1}"}}]
  errors: ["Mutation m on Pod default/p: count must be a string, not a number; put it in quotes"]
  changes: {}

- case: constraints and policy groups are named, unless they cannot refuse the pod
  given:
  - &constraint {apiVersion: constraints.gatekeeper.sh/v1beta1, kind: K8sPSPFSGroup, metadata: {name: a}, spec: {match: {kinds: [{kinds: [Pod]}]}}}
  - {<<: *constraint, metadata: {name: b}, spec: {enforcementAction: dryrun}}
  - {<<: *constraint, metadata: {name: c}, spec: {match: {namespaces: [other]}}}
  - &group
    apiVersion: policies.kubewarden.io/v1
    kind: ClusterAdmissionPolicyGroup
    metadata: {name: d}
    spec: {rules: [{apiGroups: [""], resources: [pods], operations: [CREATE]}]}
  - {<<: *group, kind: AdmissionPolicyGroup, metadata: {name: e, namespace: other}}
  allowed: null
  notEvaluated: [ClusterAdmissionPolicyGroup d, K8sPSPFSGroup a]
