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

- case: an account written as a user or a group
  objects:
  - *account
  - <<: *binding
    subjects:
    - {kind: User, name: team-app}
    - {kind: User, name: "system:serviceaccounts:default:team-app"}
    - {kind: Group, name: "system:serviceaccount:default"}
    - {kind: User, name: "system:serviceaccount:default:app"}
  expect: [warning binding-to-nobody, warning binding-to-nobody, warning binding-to-nobody, warning binding-to-nobody]

- case: and written rightly
  objects: [*account, {<<: *binding, subjects: [{kind: Group, name: "system:serviceaccounts:default"}, {kind: User, name: "system:serviceaccount:default:team-app"}]}]
