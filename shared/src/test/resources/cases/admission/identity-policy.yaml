- case: the first policy by name defaults, and all must accept
  given:
  - &policy {kind: IdentityPolicy, metadata: {name: a}, spec: &fsGroup {fsGroup: {rule: MustRunAs, ranges: [{min: 1000, max: 2000}]}}}
  - {kind: IdentityPolicy, metadata: {name: b}, spec: {fsGroup: {rule: MustRunAs, ranges: [{min: 1500, max: 2000}]}}}
  changes: {/spec/securityContext/fsGroup: 1000 a derived}
  expect: [error admission-refused]
  says: [IdentityPolicy b refuses]

- case: by default a breakage is only warned of
  given: [*policy]
  volume: &private {secret: {secretName: s, defaultMode: 0400}}
  security: &root {runAsUser: 0}
  allowed: true
  expect: [warning mode-widened]

- case: Skip leaves the field unset, and validation accepts that
  given: [&skip {<<: *policy, spec: {<<: *fsGroup, onBreakage: Skip}}]
  volume: *private
  security: *root
  allowed: true
  changes: {}

- case: Skip still refuses a value out of range
  given: [*skip]
  security: {fsGroup: 1}
  expect: [error admission-refused]

- case: Deny names the file
  given: [{<<: *policy, spec: {<<: *fsGroup, onBreakage: Deny}}]
  volume: *private
  security: *root
  expect: [error admission-refused]
  says: ["/v/*: you asked for 0400, but fsGroup makes it 0440"]

- case: mutate false refuses instead
  given: [{<<: *policy, spec: {<<: *fsGroup, mutate: false}}]
  expect: [error admission-refused]

- case: enforcement Warn changes nothing
  given: [{<<: *policy, spec: {<<: *fsGroup, enforcement: Warn}}]
  allowed: true
  changes: {}

- case: a group never goes on a pod that has no user
  given: [{<<: *policy, spec: {runAsGroup: &five {rule: MustRunAs, ranges: [{min: 5, max: 5}]}}}]
  changes: {/spec/securityContext/runAsGroup: null, /spec/containers/0/securityContext/runAsGroup: 5 a derived}

- case: with a user both go on the pod
  given: [{<<: *policy, spec: {runAsGroup: *five, runAsUser: *five}}]
  changes: {/spec/securityContext/runAsGroup: 5 a derived, /spec/securityContext/runAsUser: 5 a derived}

- case: MustRunAsNonRoot leaves the check to the kubelet
  given: [{<<: *policy, spec: {runAsUser: {rule: MustRunAsNonRoot}}}]
  allowed: true
  changes: {/spec/securityContext/runAsNonRoot: true a derived}

- case: a bad range
  objects: [{<<: *policy, spec: {fsGroup: {rule: MustRunAs, ranges: [{min: 9, max: 1}]}}}]
  errors: [a range needs 0 <= min <= max]

- case: Skip never waives the user, even where its default makes a doubtful finding certain
  given: [{<<: *policy, spec: {<<: *fsGroup, runAsUser: *five, onBreakage: Skip}}]
  volume: *private
  container: &reader {command: [cat, /v/a]}
  allowed: true
  changes: {/spec/securityContext/runAsUser: 5 a derived, /spec/securityContext/fsGroup: null}
  expect: [error file-unreadable]

- case: Deny refuses that pod, without contrasting a mode with itself
  given: [{<<: *policy, spec: {runAsUser: *five, onBreakage: Deny}}]
  volume: *private
  container: *reader
  expect: [error admission-refused, warning file-unreadable]
  says: ["with its default runAsUser, /v/a is 0400: uid 5 cannot read"]

- case: a Windows pod gets no id and needs none
  given: [*policy, {<<: *policy, metadata: {name: b}, spec: {runAsUser: {rule: MustRunAsNonRoot}}}]
  spec: {os: {name: windows}}
  allowed: true
  changes: {/spec/securityContext/fsGroup: null, /spec/securityContext/runAsNonRoot: true b derived}

- case: a pod that Deny refuses can set the field itself, and cure what that breaks
  given: [{<<: *policy, spec: {fsGroup: {rule: MustRunAs, ranges: [{min: 1000, max: 2000}]}, onBreakage: Deny}}]
  security: {runAsUser: 0}
  volume: {secret: {secretName: s, defaultMode: 0400, items: [{key: k, path: k}]}}
  container: {command: [ssh, -i, /v/k, h]}
  expect: [error admission-refused]
  says: ["set fsGroup: 1000", private copy]
