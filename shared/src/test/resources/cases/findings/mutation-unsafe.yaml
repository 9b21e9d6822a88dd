- case: a pod's fsGroup on UPDATE
  objects: [{kind: Mutation, metadata: {name: a}, spec: {match: &pods {kinds: [{kinds: [Pod]}], operations: [CREATE, UPDATE]}, location: spec.securityContext.fsGroup, set: 1}}]
  expect: [warning mutation-unsafe]

- case: a pod's image may change
  objects: [{kind: Mutation, metadata: {name: a}, spec: {match: *pods, location: "spec.containers[name: *].image", set: x}}]

- case: a role label on a kubelet's update
  objects:
  - kind: Mutation
    metadata: {name: a}
    spec: &role {match: &nodes {kinds: [{kinds: [Node]}], operations: [UPDATE]}, location: metadata.labels, mergeExpression: "{'node-role.kubernetes.io/' + self.role: ''}"}
  expect: [warning mutation-unsafe]
  says: ["system:node:*"]

- case: not if kubelets are excluded
  objects: [{kind: Mutation, metadata: {name: a}, spec: {<<: *role, match: {<<: *nodes, excludedUsers: ["system:node:*"]}}}]

- case: a label that a kubelet may set
  objects: [{kind: Mutation, metadata: {name: a}, spec: {match: *nodes, location: 'metadata.labels."topology.kubernetes.io/zone"', set: a}}]

- case: a Job's template on UPDATE
  objects: [{kind: Mutation, metadata: {name: a}, spec: {match: &jobs {kinds: [{kinds: [Job]}], operations: [UPDATE]}, location: spec.template.spec.hostname, set: a}}]
  expect: [warning mutation-unsafe]
  says: [an update of an older Job will fail]

- case: a Job's time to live may change
  objects: [{kind: Mutation, metadata: {name: a}, spec: {match: *jobs, location: spec.ttlSecondsAfterFinished, set: 1}}]

- case: a StatefulSet's claim templates on UPDATE
  objects:
  - kind: Mutation
    metadata: {name: a}
    spec: {match: {kinds: [{kinds: [StatefulSet]}], operations: ["*"]}, location: "spec.volumeClaimTemplates[kind: *].spec.storageClassName", set: a}
  expect: [warning mutation-unsafe]
