- case: create by name
  objects: [{kind: Role, metadata: {name: r}, rules: [&create {apiGroups: [""], resources: [configmaps], resourceNames: [lock], verbs: [create, get]}]}]
  expect: [warning dead-rule]

- case: a server-side apply can use it
  objects: [{kind: Role, metadata: {name: r}, rules: [*create, {apiGroups: [""], resources: [configmaps], verbs: [patch]}]}]

- case: a subresource is created by name
  objects: [{kind: Role, metadata: {name: r}, rules: [{apiGroups: [""], resources: [pods/exec], resourceNames: [p], verbs: [create]}]}]

- case: the wrong group, false wildcards and typos
  objects:
  - kind: Role
    metadata: {name: r}
    rules:
    - {apiGroups: [""], resources: [deployments], verbs: [get]}
    - {apiGroups: [""], resources: [pods/*], verbs: [get]}
    - {apiGroups: [""], resources: [pods], resourceNames: ["*"], verbs: [get]}
    - {apiGroups: [""], resources: [Secret], verbs: [get]}
    - {apiGroups: [""], resources: [pods], verbs: [wacth]}
  expect: [warning dead-rule, warning dead-rule, warning dead-rule, warning dead-rule, warning dead-rule]

- case: a custom resource may borrow a name
  objects: [{kind: Role, metadata: {name: r}, rules: [{apiGroups: [metrics.k8s.io], resources: [pods], verbs: [get]}]}]

- case: a subresource, a pattern, a verb and a scope that do not exist
  objects:
  - kind: Role
    metadata: {name: r}
    rules:
    - {apiGroups: [""], resources: [pods/logs], verbs: [get]}
    - {apiGroups: [""], resources: [pods], resourceNames: [app-*], verbs: [get]}
    - {apiGroups: [""], resources: [pods], verbs: [read]}
    - {apiGroups: [""], resources: [nodes], verbs: [get]}
    - &former {apiGroups: [extensions], resources: [ingresses], verbs: [get]}
  expect: [warning dead-rule, warning dead-rule, warning dead-rule, warning dead-rule, warning dead-rule]

- case: a former group beside today's
  objects: [{kind: Role, metadata: {name: r}, rules: [*former, {<<: *former, apiGroups: [networking.k8s.io]}]}]

- case: a signer's domain is asked for with its star
  objects: [{kind: ClusterRole, metadata: {name: r}, rules: [{apiGroups: [certificates.k8s.io], resources: [signers], resourceNames: [example.com/*], verbs: [sign]}]}]

- case: a wrong group beside a right one with other verbs, and groups that no resource can have
  objects:
  - kind: Role
    metadata: {name: r}
    rules:
    - &wrong {apiGroups: [v1], resources: [secrets], verbs: [get, list]}
    - {apiGroups: [""], resources: [secrets], verbs: [create]}
    - {apiGroups: [app], resources: [deployments], verbs: [get]}
    - {apiGroups: [networking], resources: [ingresses], verbs: [get]}
    - {apiGroups: ["*"], resources: [jobs], verbs: [get]}
  expect: [warning dead-rule, warning dead-rule, warning dead-rule]

- case: a wrong group beside a right one with its verbs
  objects: [{kind: Role, metadata: {name: r}, rules: [*wrong, {<<: *wrong, apiGroups: [""]}]}]
