- case: another role
  applier: kubectl
  actor: &boss [boss, "system:masters"]
  given: &old [{kind: RoleBinding, metadata: {name: b}, roleRef: {kind: ClusterRole, name: view}}]
  objects: &new [{kind: RoleBinding, metadata: {name: b}, roleRef: {kind: ClusterRole, name: edit}}]
  expect: [error role-ref-immutable]

- case: Argo CD deletes the binding first
  applier: argocd
  actor: *boss
  given: *old
  objects: *new
