- case: Flux tries the binding before the Role is stored
  applier: flux
  actor: [dev]
  given: &admin [{kind: ClusterRoleBinding, metadata: {name: dev}, roleRef: {kind: ClusterRole, name: admin}, subjects: [{kind: User, name: dev}]}]
  objects:
  - &binding {kind: RoleBinding, metadata: {name: r}, roleRef: {kind: Role, name: r}}
  - &role {kind: Role, metadata: {name: r}, rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]}
  expect: [error role-not-found]
  says: [its dry run stores nothing, "verbs: [bind]"]

- case: Helm sorts the Role first
  applier: helm
  actor: [dev]
  given: *admin
  objects: [*binding, *role]

- case: unless a hook goes before it
  applier: helm@3
  actor: [dev]
  given: *admin
  objects: [{<<: *binding, metadata: {name: r, annotations: {helm.sh/hook: pre-install}}}, *role]
  expect: [error role-not-found]

- case: or an Argo CD wave
  applier: argocd
  actor: [dev]
  given: *admin
  objects: [*binding, {<<: *role, metadata: {name: r, annotations: {argocd.argoproj.io/sync-wave: "1"}}}]
  expect: [error role-not-found]

- case: Flux stores ClusterRoles in an earlier stage
  applier: flux
  actor: [dev]
  given: &rbacAdmin
  - {kind: ClusterRoleBinding, metadata: {name: dev}, roleRef: {kind: ClusterRole, name: dev}, subjects: [{kind: User, name: dev}]}
  - {kind: ClusterRole, metadata: {name: dev}, rules: [{apiGroups: ["*"], resources: ["*"], verbs: [get, create, patch]}]}
  objects: &clusterWide [{<<: *binding, roleRef: {kind: ClusterRole, name: r}}, {<<: *role, kind: ClusterRole}]

- case: but not before 1.7
  applier: flux@1.6
  actor: [dev]
  given: *rbacAdmin
  objects: *clusterWide
  expect: [error role-not-found]
