- case: a Role where the ClusterRole was meant
  objects: [{kind: RoleBinding, metadata: {name: b}, roleRef: {kind: Role, name: view}}]
  expect: [warning dangling-role-ref]
  says: [refer to ClusterRole view]

- case: a role that the input does not hold
  objects: [{kind: RoleBinding, metadata: {name: b}, roleRef: {kind: Role, name: elsewhere}}]
