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
