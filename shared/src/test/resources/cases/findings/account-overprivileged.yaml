- case: one privileged container on a shared account
  openshift: true
  given:
  - &grant {kind: RoleBinding, metadata: {name: b}, roleRef: {kind: ClusterRole, name: "system:openshift:scc:privileged"}, subjects: [{kind: ServiceAccount, name: default}]}
  objects:
  - &plain {kind: Pod, metadata: {name: plain}, spec: {containers: [{name: a, image: x}]}}
  - {kind: Pod, metadata: {name: engine}, spec: {containers: [{name: a, image: x, securityContext: {privileged: true}}]}}
  expect: [warning account-overprivileged]
  says: [Pod default/engine needs SCC privileged]

- case: two that need the same
  openshift: true
  given: [*grant]
  objects: [*plain, {<<: *plain, metadata: {name: twin}}]
