- case: restricted lists all that is missing
  given: [&restricted {kind: Namespace, metadata: {name: default, labels: {pod-security.kubernetes.io/enforce: restricted}}}]
  allowed: false
  expect: [error admission-refused]
  says: [Pod Security level restricted refuses, runAsNonRoot must be true, capabilities must drop ALL]

- case: a pod that complies
  given: [*restricted]
  security: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
  container: {securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}}
  allowed: true

- case: an SCC fills in what restricted asks for
  given: [*restricted]
  openshift: true
  allowed: true

- case: an old version of the level asks for less
  given: [{kind: Namespace, metadata: {name: default, labels: {pod-security.kubernetes.io/enforce: restricted, pod-security.kubernetes.io/enforce-version: v1.7}}}]
  security: {runAsNonRoot: true}
  allowed: true

- case: a webhook that was not evaluated could still cure it
  given:
  - *restricted
  - {kind: MutatingWebhookConfiguration, metadata: {name: w}, webhooks: [{name: w, rules: [{apiGroups: [""], resources: [pods], operations: [CREATE]}]}]}
  allowed: null
  expect: [warning admission-refused]

- case: the controller's event speaks where the replay sees nothing
  object:
    kind: Deployment
    metadata: {name: web, uid: "1"}
    spec: {template: {spec: {containers: [{name: app, image: x}]}}}
    status: {conditions: [{type: ReplicaFailure, status: "True"}]}
  given:
  - {kind: Event, metadata: {name: e}, reason: FailedCreate, involvedObject: {kind: ReplicaSet, name: web-5d8}, message: admission webhook "x" denied the request}
  expect: [error admission-refused]
  says: [FailedCreate event says]

- &short
  case: the event stands while no pod is newer
  object:
    kind: StatefulSet
    metadata: {name: db, uid: "1"}
    spec: {replicas: 3, template: {spec: {containers: [{name: app, image: x}]}}}
    status: {replicas: 1}
  given:
  - &refusal {kind: Event, metadata: {name: e}, reason: FailedCreate, lastTimestamp: "2026-01-01T10:00:00Z", involvedObject: {uid: "1"}, message: admission webhook "x" denied the request}
  - {kind: Pod, metadata: {name: db-0, creationTimestamp: "2026-01-01T10:00:00Z", ownerReferences: [{uid: "1"}]}}
  - {kind: Pod, metadata: {name: other, creationTimestamp: "2026-01-01T10:05:00Z", ownerReferences: [{uid: "2"}]}}
  expect: [error admission-refused]
- <<: *short
  case: a newer pod shows that the refusal has ended
  given:
  - *refusal
  - {kind: Pod, metadata: {name: db-0, creationTimestamp: "2026-01-01T10:05:00Z", ownerReferences: [{uid: "1"}]}}
  expect: []

- case: stock PostgreSQL under restricted takes four edits
  given: [{kind: Namespace, metadata: {name: default, labels: {pod-security.kubernetes.io/enforce: restricted}}}]
  container: {image: "postgres:16"}
  volume: {persistentVolumeClaim: {claimName: c}}
  mount: {mountPath: /var/lib/postgresql/data}
  expect: [error admission-refused, info directory-not-empty]
  says: [runAsNonRoot, runAsUser to 999, "fsGroup: 999", pgdata]

- case: runAsNonRoot works only for some images
  given: &restricted [{kind: Namespace, metadata: {name: default, labels: {pod-security.kubernetes.io/enforce: restricted}}}]
  container: {image: acme/app}
  expect: [error admission-refused]
  says: [it assumes that the user of acme/app is a number other than 0]

- case: what stands in the way of the fields that a level asks for
  given: *restricted
  container: {image: acme/app}
  imageUsers: [acme/app=0]
  expect: [error admission-refused]
  says: ["one could set runAsNonRoot", but then the kubelet will not start]
