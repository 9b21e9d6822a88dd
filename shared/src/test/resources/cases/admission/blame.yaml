- case: what the template asks for is nobody's change
  metadata: &owned {uid: "1", ownerReferences: [{kind: ReplicaSet, name: web, controller: true}]}
  security: {runAsUser: 999}
  given:
  - &replicaSet
    kind: ReplicaSet
    metadata: {name: web}
    spec: {template: &template {spec: {securityContext: {runAsUser: 999}, containers: [{name: app, image: x}]}}}
  changes: {}

- case: a replay names the policy
  metadata: *owned
  security: &added {runAsUser: 999, fsGroup: 1000}
  given:
  - *replicaSet
  - &policy {kind: IdentityPolicy, metadata: {name: a}, spec: {fsGroup: {rule: MustRunAs, ranges: [{min: 1000, max: 2000}]}}}
  - &webhook
    kind: MutatingWebhookConfiguration
    metadata: {name: mesh}
    webhooks: [{name: inject.example.com, rules: [{apiGroups: ["*"], resources: ["*"], operations: ["*"]}]}]
  changes: {/spec/securityContext/fsGroup: 1000 a derived}

- case: without one, the matching webhook is a suspect
  metadata: *owned
  security: *added
  given: [*replicaSet, *webhook]
  changes: {/spec/securityContext/fsGroup: 1000 mesh suspected}

- case: an old cluster's token is nobody's change
  metadata: *owned
  security: {runAsUser: 999}
  spec: {volumes: [{name: default-token-x7k2p, secret: {secretName: default-token-x7k2p}}]}
  container: {volumeMounts: [{name: default-token-x7k2p, mountPath: /var/run/secrets/kubernetes.io/serviceaccount}]}
  given: [*replicaSet, *webhook]
  changes: {}

- case: but an injected volume with such a name is
  metadata: *owned
  security: {runAsUser: 999}
  spec: {volumes: [{name: vault-token-x, emptyDir: {}}]}
  container: {volumeMounts: [{name: vault-token-x, mountPath: /vault}]}
  given: [*replicaSet, *webhook]
  changes: {/spec/volumes/0/name: vault-token-x mesh suspected}

- case: our own annotation is an observation
  metadata: {<<: *owned, annotations: {secperm.dev/changes: '{"/spec/securityContext/fsGroup":"IdentityPolicy/gone#17005f"}'}}
  security: *added
  given: [*replicaSet]
  changes: {/spec/securityContext/fsGroup: 1000 gone observed}

- case: but not once the value has been edited, as in a copy of the pod
  metadata: {<<: *owned, annotations: {secperm.dev/changes: '{"/spec/securityContext/fsGroup":"IdentityPolicy/gone#17005f"}'}}
  security: {runAsUser: 999, fsGroup: 2000}
  given: [*replicaSet]
  changes: {/spec/securityContext/fsGroup: "2000 ? suspected"}

- case: what a Mutation wrote into a stored template is its change
  object: &mutated
    kind: ReplicaSet
    metadata: {name: web, uid: "2", annotations: {secperm.dev/changes: '{"/spec/template/spec/securityContext/fsGroup":"Mutation/m#17005f"}'}}
    spec: {template: {spec: {securityContext: *added, containers: [{name: app, image: x}]}}}
  changes: {/spec/securityContext/fsGroup: 1000 m observed}

- case: in its pods too
  metadata: *owned
  security: *added
  volume: {secret: {secretName: s, defaultMode: 0400}}
  given: [*mutated]
  changes: {/spec/securityContext/fsGroup: 1000 m observed}
  expect: [warning mode-widened]

- case: the SCC's annotation is an observation, with a replay of that SCC
  metadata: {<<: *owned, annotations: {openshift.io/scc: restricted-v2}}
  security: {runAsUser: 999, fsGroup: 999}
  given: [*replicaSet, {kind: Namespace, metadata: {name: default, annotations: {openshift.io/sa.scc.uid-range: 999/10}}}]
  policy: restricted-v2
  changes: {/spec/securityContext/fsGroup: 999 restricted-v2 observed}

- case: a StatefulSet's pod is compared with its own revision
  metadata: {uid: "1", labels: {controller-revision-hash: db-old}, ownerReferences: [{kind: StatefulSet, name: db, controller: true}]}
  security: {runAsUser: 999}
  given:
  - {kind: ControllerRevision, metadata: {name: db-old}, data: {spec: {template: *template}}}
  - {kind: StatefulSet, metadata: {name: db}, spec: {template: {spec: {securityContext: {runAsUser: 5}}}}, status: {updateRevision: db-new}}
  changes: {}

- case: in a bare pod, a field that no manager owns came from admission, but no one is named
  metadata: {uid: "1", managedFields: [{manager: kubectl, fieldsV1: {"f:spec": {"f:containers": {}, "f:securityContext": {"f:runAsUser": {}}}}}]}
  security: *added
  changes: {/spec/securityContext/fsGroup: "1000 ? suspected", /spec/securityContext/runAsUser: null}
