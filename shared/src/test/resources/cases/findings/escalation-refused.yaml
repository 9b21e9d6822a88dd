- case: a Role that grants nodes hides behind the binding's not found
  applier: flux
  actor: [dev]
  given: &admin [{kind: RoleBinding, metadata: {name: dev}, roleRef: {kind: ClusterRole, name: admin}, subjects: [{kind: User, name: dev}]}]
  objects:
  - &role {kind: Role, metadata: {name: r}, rules: [{apiGroups: [""], resources: [pods, nodes], verbs: [get]}]}
  - {kind: RoleBinding, metadata: {name: r}, roleRef: {kind: Role, name: r}}
  expect: [error escalation-refused, error role-not-found]
  says: ["resources: [nodes], verbs: [get]"]

- case: a superuser is never checked
  applier: kubectl
  actor: [dev, "system:masters"]
  objects: [*role]
