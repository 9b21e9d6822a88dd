- &refused
  case: the verb is missing
  metadata: {uid: u}
  spec: {serviceAccountName: op}
  log: &list 'pods is forbidden: User "system:serviceaccount:default:op" cannot list resource "pods" in API group "" in the namespace "default"'
  given:
  - &get {kind: Role, metadata: {name: r}, rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]}
  - &binding {kind: RoleBinding, metadata: {name: b}, roleRef: {kind: Role, name: r}, subjects: [{kind: ServiceAccount, name: op}]}
  expect: [error request-forbidden]
  says: ["allows get on pods, but not list"]
- <<: *refused
  case: it is allowed now
  given: [&all {<<: *get, rules: [{apiGroups: [""], resources: [pods], verbs: [list]}]}, *binding]
  expect: [info request-forbidden]
  says: [stale]
- <<: *refused
  case: a list has no name
  given: [{<<: *get, rules: [{apiGroups: [""], resources: [pods], verbs: [list], resourceNames: [a]}]}, *binding]
  says: [carries no name]
- <<: *refused
  case: the binding covers one namespace
  log: 'User "system:serviceaccount:default:op" cannot list resource "pods" in API group "" at the cluster scope'
  given: [*all, *binding]
  says: [needs a ClusterRoleBinding]
- <<: *refused
  case: the pod runs as default
  spec: {}
  log: 'User "system:serviceaccount:default:default" cannot list resource "pods" in API group "" in the namespace "default"'
  given: [*all, *binding]
  says: ["set serviceAccountName: op"]
- <<: *refused
  case: the subject is misspelt
  given: [*all, {<<: *binding, subjects: [{kind: ServiceAccount, name: op, namespace: other}]}]
  says: [bind ServiceAccount default/op instead]
- <<: *refused
  case: an owner reference needs finalizers
  log: 'pods "a" is forbidden: cannot set blockOwnerDeletion if an ownerReference refers to a resource you can''t set finalizers on: , <nil>'
  given: [{<<: *get, rules: [{apiGroups: [example.com], resources: [apps, apps/status], verbs: [get, update]}]}, *binding]
  says: [update apps.example.com/finalizers]
- {<<: *refused, case: its bindings are not known, given: [], says: [were not given]}
- {<<: *refused, case: a log without a refusal, log: 'User "op" may list pods', expect: [], says: []}
