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

- case: Argo CD deletes the binding that let it create the next
  applier: argocd
  actor: [ci]
  given: [&own {kind: RoleBinding, metadata: {name: own}, roleRef: {kind: ClusterRole, name: admin}, subjects: [{kind: User, name: ci}]}]
  objects: &demoted [{<<: *own, roleRef: {kind: ClusterRole, name: view}}]
  expect: [error verb-missing, error escalation-refused]
  says: [is deleted first]

- case: unless another binding lets it too
  applier: argocd
  actor: [ci]
  given: [*own, {<<: *own, metadata: {name: other}}]
  objects: *demoted
