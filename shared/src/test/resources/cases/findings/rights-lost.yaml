- case: a role loses a verb
  given:
  - &role {kind: Role, metadata: {name: r}, rules: [{apiGroups: [""], resources: [secrets], verbs: [get, list]}]}
  - &binding {kind: RoleBinding, metadata: {name: b}, roleRef: {kind: Role, name: r}, subjects: [{kind: ServiceAccount, name: default}]}
  change: [&narrow {<<: *role, rules: [{apiGroups: [""], resources: [secrets], verbs: [get]}]}]
  expect: [warning rights-lost]
  says: [may no longer list secrets in namespace default, Role default/r no longer allows that]
- {case: a binding loses its subject, given: [*role, *binding], change: [{<<: *binding, subjects: [{kind: User, name: u}]}], expect: [warning rights-lost],
   says: ["get secrets, list secrets", no longer gives it that role]}
- {case: a wider role takes nothing, given: [*narrow, *binding], change: [*role]}
- case: another binding still gives it
  given: [*role, *binding, {<<: *role, metadata: {name: r2}}, {<<: *binding, metadata: {name: b2}, roleRef: {kind: Role, name: r2}}]
  change: [*narrow]
- case: the workload moves to another account
  given: [*role, *binding]
  change: [{kind: Pod, metadata: {name: p}, spec: {serviceAccountName: other, containers: [{name: app, image: x}]}}]
  expect: [warning rights-lost]
  says: [the pod now runs as ServiceAccount default/other]
