- case: a validating policy refuses, and its own numbers cure it
  given:
  - &vap
    kind: ValidatingAdmissionPolicy
    metadata: {name: v}
    spec: &checks
      matchConstraints: &pods {resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]}
      validations: [{expression: "object.spec.securityContext.?runAsUser.orValue(0) >= 5000", message: too low}]
  - &bound {kind: ValidatingAdmissionPolicyBinding, metadata: {name: b}, spec: {policyName: v, validationActions: [Deny]}}
  expect: [error admission-refused]
  says: ["ValidatingAdmissionPolicy v refuses the pod: too low", "set runAsUser: 5000."]
  violations: [v Deny too low]
- {case: Warn and Audit refuse nothing, given: [*vap, {<<: *bound, spec: {policyName: v, validationActions: [Audit, Warn]}}], allowed: true, violations: [v Warn too low]}
- {case: a policy whose binding is not known, given: [*vap], allowed: null, notEvaluated: [ValidatingAdmissionPolicy v]}
- {case: and one that has none, given: [*vap], absent: [validatingadmissionpolicybinding/], allowed: true, notEvaluated: []}
- {case: a placeholder decides nothing, security: {runAsUser: "${UID}"}, given: [*vap, *bound], allowed: null, violations: []}
- {case: its default does, security: {runAsUser: "${UID:=6000}"}, given: [*vap, *bound], allowed: true}
- case: the authorizer is not evaluated
  given: [*bound, {<<: *vap, spec: {<<: *checks, validations: [{expression: "authorizer.group('').resource('pods').check('get').allowed()"}]}}]
  allowed: null
  notEvaluated: [ValidatingAdmissionPolicy v]
- case: a variable that is not needed may fail, or be beyond secperm
  given: [*bound, {<<: *vap, spec: {<<: *checks, variables: [{name: bad, expression: object.nope}, {name: far, expression: authorizer}],
          validations: [{expression: "variables.bad || variables.far || object.metadata.name == 'p'"}]}}]
  allowed: true
- case: a namespace that is not known
  given: [*bound, {<<: *vap, spec: {<<: *checks, validations: [{expression: "namespaceObject.metadata.labels.a == 'b'"}]}}]
  allowed: null
- case: a parameter that is not known
  given: &param
  - {<<: *vap, spec: {<<: *checks, paramKind: {apiVersion: example.com/v1, kind: Range}, validations: [{expression: "object.spec.securityContext.fsGroup == params.id"}]}}
  - {<<: *bound, spec: {policyName: v, validationActions: [Deny], paramRef: {name: ids, parameterNotFoundAction: Deny}}}
  allowed: null
- case: a message does not quote a credential
  container: {env: [{name: PASSWORD, value: hunter22}], args: [--token=abcd1234]}
  given: [*bound, {<<: *vap, spec: {<<: *checks, validations: [{expression: "false",
          messageExpression: "object.spec.containers[0].env[0].value + ' ' + object.spec.containers[0].args[0].split('=')[1]"}]}}]
  expect: [error admission-refused]
  violations: [v Deny (not shown) (not shown)]
- case: bad CEL is an error in the input
  given: [*bound, {<<: *vap, spec: {<<: *checks, validations: [{expression: "1 +"}]}}]
  errors: ["expression is not valid CEL, at 1:4 of the expression: Syntax error: mismatched input '<EOF>'"]
  allowed: null
- case: a mutating policy's fsGroup widens a file
  volume: {secret: {secretName: s, defaultMode: 0400}}
  given:
  - &map
    kind: MutatingAdmissionPolicy
    metadata: {name: m}
    spec: &sets
      matchConstraints: *pods
      mutations: [{patchType: ApplyConfiguration, applyConfiguration: {expression: "Object{spec: Object.spec{securityContext: Object.spec.securityContext{fsGroup: 2000}}}"}}]
  - &mapped {kind: MutatingAdmissionPolicyBinding, metadata: {name: b}, spec: {policyName: m}}
  expect: [warning mode-widened]
  changes: {/spec/securityContext/fsGroup: 2000 m derived}
- case: two that write one field have no winner
  given: [*map, *mapped, &second {<<: *mapped, metadata: {name: c}, spec: {policyName: o}},
          {<<: *map, metadata: {name: o}, spec: {<<: *sets, mutations: [{patchType: JSONPatch, jsonPatch: {expression: "[JSONPatch{op: 'add', path: '/spec/securityContext/fsGroup', value: 3}]"}}]}}]
  allowed: null
  notEvaluated: [MutatingAdmissionPolicy m, MutatingAdmissionPolicy o]
  changes: {}
- case: two that write different fields both count
  given: [*map, *mapped, *second,
          {<<: *map, metadata: {name: o}, spec: {<<: *sets, mutations: [{patchType: JSONPatch, jsonPatch: {expression: "[JSONPatch{op: 'add', path: '/spec/securityContext/runAsUser', value: 3}]"}}]}}]
  allowed: true
  changes: {/spec/securityContext/fsGroup: 2000 m derived, /spec/securityContext/runAsUser: 3 o derived}
- case: a policy that Kyverno wrote counts once
  given:
  - {<<: *vap, metadata: {name: v, ownerReferences: [{apiVersion: policies.kyverno.io/v1, kind: ValidatingPolicy, name: k}]}}
  - *bound
  - &vpol {kind: ValidatingPolicy, metadata: {name: k}, spec: *checks}
  expect: [error admission-refused]
  violations: [k Deny too low]
- {case: Kyverno leaves kube-system alone, metadata: {namespace: kube-system}, given: [*vpol], allowed: true}
- case: unless its ConfigMap says otherwise
  metadata: {namespace: kube-system}
  given: [*vpol, {kind: ConfigMap, metadata: {name: kyverno, namespace: kyverno}, data: {resourceFilters: "[Event,*,*] [*/*,other,*]"}}]
  expect: [error admission-refused]
- case: an exception exempts the pod
  given: [*vpol, &exception {apiVersion: policies.kyverno.io/v1, kind: PolicyException, metadata: {name: e},
          spec: {policyRefs: [{name: k, kind: ValidatingPolicy}], matchConditions: [{name: c, expression: "object.metadata.name == 'p'"}]}}]
  allowed: true
- {case: and no other, metadata: {name: q}, given: [*vpol, *exception], expect: [error admission-refused]}
- case: a copy of the rule refuses the workload itself
  object: {kind: CronJob, metadata: {name: c}, spec: {jobTemplate: {spec: {template: {spec: {containers: [{name: app, image: x}]}}}}}}
  given: [*vpol]
  expect: [error admission-refused]
  says: [checks this CronJob, "set runAsUser: 5000"]
- case: one cure satisfies a policy and Pod Security together
  given: [*vpol, {kind: Namespace, metadata: {name: default, labels: {pod-security.kubernetes.io/enforce: restricted}}}]
  object: {kind: Deployment, metadata: {name: d}, spec: {template: {spec: {containers: [{name: app, image: x}]}}}}
  expect: [error admission-refused]
  says: ["runAsUser: 5000", "allowPrivilegeEscalation: false"]
- case: a constraint's parameters cure it
  given:
  - &template
    kind: ConstraintTemplate
    metadata: {name: groups}
    spec:
      crd: {spec: {names: {kind: Groups}}}
      targets: [{code: [{engine: K8sNativeValidation, source: {validations: [{message: wrong group,
                expression: "!has(variables.params.min) || variables.anyObject.spec.securityContext.?fsGroup.orValue(0) > variables.params.min"}]}}]}]
  - &constraint {apiVersion: constraints.gatekeeper.sh/v1beta1, kind: Groups, metadata: {name: g}, spec: {parameters: {min: 700}}}
  expect: [error admission-refused]
  says: ["set fsGroup: 701"]
- {case: one without parameters, given: [*template, {<<: *constraint, spec: {}}], allowed: true}
- {case: dryrun is an audit, given: [*template, {<<: *constraint, spec: {enforcementAction: dryrun, parameters: {min: 7}}}], allowed: true, violations: [g Audit wrong group]}
- {case: Rego is not evaluated, given: [*constraint, {<<: *template, spec: {crd: {spec: {names: {kind: Groups}}}, targets: [{rego: x}]}}], allowed: null, notEvaluated: [Groups g]}
- case: without the kyverno command, only the rules that name a field are suspected
  metadata: {uid: u, managedFields: [{fieldsV1: {"f:spec": {"f:containers": {}}}}]}
  security: {fsGroup: 7}
  given:
  - {kind: ClusterPolicy, metadata: {name: groups}, spec: {rules: [{name: r, match: &pod {resources: {kinds: [Pod]}}, mutate: {patchStrategicMerge: {spec: {securityContext: {fsGroup: 7}}}}}]}}
  - {kind: ClusterPolicy, metadata: {name: labels}, spec: {rules: [{name: r, match: *pod, mutate: {patchStrategicMerge: {metadata: {labels: {a: b}}}}}]}}
  changes: {/spec/securityContext/fsGroup: 7 groups suspected}
