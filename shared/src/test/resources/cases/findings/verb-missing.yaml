- case: an apply takes away the rights that its next object needs
  applier: kubectl
  actor: [dev]
  given: &admin [{kind: RoleBinding, metadata: {name: dev}, roleRef: {kind: ClusterRole, name: admin}, subjects: [{kind: User, name: dev}]}]
  objects:
  - &dropped {kind: RoleBinding, metadata: {name: dev}, roleRef: {kind: ClusterRole, name: admin}, subjects: [{kind: User, name: other}]}
  - &map {kind: ConfigMap, metadata: {name: c}}
  expect: [error verb-missing]
  says: [cannot get resource "configmaps"]

- case: a dry run takes nothing away
  applier: server-dry-run
  actor: [dev]
  given: *admin
  objects: [*dropped, *map]
