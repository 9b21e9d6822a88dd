- case: restricted-v2 fills in the namespace's first id
  given:
  - &ranges
    kind: Namespace
    metadata: {name: default, annotations: {openshift.io/sa.scc.uid-range: 1000700000/10000, openshift.io/sa.scc.mcs: "s0:c1,c2"}}
  policy: restricted-v2
  allowed: true
  identity: ["1000700000:0 [0, 1000700000]"]
  changes:
    /spec/securityContext/fsGroup: 1000700000 restricted-v2 derived
    /spec/securityContext/seLinuxOptions/level: s0:c1,c2 restricted-v2 derived
    /spec/containers/0/securityContext/runAsNonRoot: true restricted-v2 derived
    /spec/containers/0/securityContext/capabilities/drop/0: ALL restricted-v2 derived

- case: the flag assumes a range
  openshift: true
  changes: {/spec/securityContext/fsGroup: 1000620000 restricted-v2 assumed}

- case: from the annotation, only the first id will do as fsGroup
  given: [*ranges]
  security: {fsGroup: 1000700001}
  expect: [error admission-refused]
  says: ["fsGroup is 1000700001, but must be 1000700000"]

- case: an admin's bare pod gets anyuid
  openshift: true
  actor: &admin [boss, "system:cluster-admins"]
  policy: anyuid
  changes: {/spec/securityContext/fsGroup: null}

- case: the same admin's Deployment does not
  openshift: true
  actor: *admin
  object: {kind: Deployment, metadata: {name: d}, spec: {template: {spec: {containers: [{name: app, image: x}]}}}}
  policy: restricted-v2

- case: asking for a seccomp profile rules out anyuid
  openshift: true
  actor: *admin
  security: {seccompProfile: {type: RuntimeDefault}}
  policy: restricted-v2

- case: a grant of nonroot-v2 does not stop the fsGroup
  openshift: true
  given:
  - &nonroot
    kind: RoleBinding
    metadata: {name: nonroot}
    roleRef: {kind: ClusterRole, name: "system:openshift:scc:nonroot-v2"}
    subjects: [{kind: ServiceAccount, name: default}]
  policy: restricted-v2

- case: unless restricted-v2 refuses the pod
  openshift: true
  given: [*nonroot]
  security: {runAsUser: 999}
  policy: nonroot-v2

- case: or it is required
  openshift: true
  given: [*nonroot]
  metadata: {annotations: {openshift.io/required-scc: nonroot-v2}}
  policy: nonroot-v2
  changes: {/spec/containers/0/securityContext/runAsNonRoot: true nonroot-v2 assumed}

- case: a required SCC has no fallback
  openshift: true
  metadata: {annotations: {openshift.io/required-scc: anyuid}}
  expect: [error admission-refused]
  says: [the required SCC anyuid is not usable]

- case: use may come through an aggregated role
  openshift: true
  security: {runAsUser: 0}
  given:
  - {kind: RoleBinding, metadata: {name: b}, roleRef: {kind: ClusterRole, name: admin}, subjects: [{kind: Group, name: "system:serviceaccounts:default"}]}
  - kind: ClusterRole
    metadata: {name: extra, labels: {rbac.authorization.k8s.io/aggregate-to-view: "true"}}
    rules: [{apiGroups: [security.openshift.io], resources: [securitycontextconstraints], resourceNames: [anyuid], verbs: [use]}]
  policy: anyuid

- case: bindings that may not be listed leave the verdict open
  openshift: true
  security: {runAsUser: 0}
  forbidden: [rolebinding/]
  allowed: null
  expect: [warning admission-refused]

- case: a webhook that strips the SCC's fields is undone by the second round
  openshift: true
  given:
  - kind: Assign
    metadata: {name: strip}
    spec:
      applyTo: [{groups: [""], versions: [v1], kinds: [Pod]}]
      location: spec.securityContext
      parameters: {assign: {value: {runAsGroup: 5, runAsUser: 1000620001}}}
  allowed: true
  changes: {/spec/securityContext/fsGroup: 1000620000 restricted-v2 assumed, /spec/securityContext/runAsGroup: 5 strip derived}

- case: of PSPs, one that changes nothing beats an earlier name
  given:
  - &usePsps {kind: ClusterRole, metadata: {name: psp}, rules: [{apiGroups: [extensions], resources: [podsecuritypolicies], verbs: [use]}]}
  - &bindPsps {kind: ClusterRoleBinding, metadata: {name: psp}, roleRef: {kind: ClusterRole, name: psp}, subjects: [{kind: Group, name: "system:serviceaccounts"}]}
  - &strict {kind: PodSecurityPolicy, metadata: {name: a}, spec: {volumes: ["*"], fsGroup: {rule: MustRunAs, ranges: [{min: 1, max: 9}]}}}
  - {kind: PodSecurityPolicy, metadata: {name: b}, spec: {volumes: ["*"]}}
  policy: b

- case: PSPs do nothing on a server that has none
  version: "1.25"
  given: [*usePsps, *bindPsps, *strict]
  changes: {}

- case: of two SCCs that refuse, the one that a manifest can satisfy is named
  openshift: true
  security: {runAsUser: 1001, fsGroup: 1001}
  expect: [error admission-refused]
  says: [SCC restricted-v2 refuses, remove runAsUser]
