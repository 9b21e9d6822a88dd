- case: a prefix renamed the account
  objects:
  - &account {kind: ServiceAccount, metadata: {name: team-app}}
  - &binding {kind: RoleBinding, metadata: {name: b}, roleRef: {kind: ClusterRole, name: view}, subjects: [{kind: ServiceAccount, name: app}]}
  expect: [warning binding-to-nobody]
  says: [bind ServiceAccount default/team-app instead]

- case: with no near miss, the account may well exist
  objects: [*binding]

- case: unless the cluster says that it does not
  objects: [*binding]
  absent: [serviceaccount/app]
  expect: [warning binding-to-nobody]
