- case: a program that would refuse its key gets a copy, made with its own image
  security: &root {runAsUser: 0}
  container: &mongod {command: [mongod, --keyFile, /v/key]}
  volume: &key {secret: {secretName: s, defaultMode: 0400, items: [{key: key, path: key}]}}
  given:
  - &policy {kind: IdentityPolicy, metadata: {name: p}, spec: &repairs {onBreakage: Repair, fsGroup: {rule: MustRunAs, ranges: [{min: 7, max: 7}]}}}
  changes: {/spec/securityContext/fsGroup: 7 p derived, /spec/initContainers/0/image: example.com/app:1 p derived}
- {case: an image of which nothing is known is not trusted with a file that is only widened, security: *root, volume: *key, given: [*policy],
   expect: [warning mode-widened], changes: &none {/spec/securityContext/fsGroup: 7 p derived, /spec/initContainers/0/image: null}}
- {case: one that is known to have a shell is, security: *root, container: {image: "busybox:1"}, volume: *key, given: [*policy],
   changes: {/spec/initContainers/0/image: busybox:1 p derived}}
- {case: and so is the policy's, security: *root, volume: *key, given: [{<<: *policy, spec: {<<: *repairs, copyImage: "tools:1"}}],
   changes: {/spec/initContainers/0/image: tools:1 p derived}}
- {case: an image with no shell is never used, security: *root, container: {<<: *mongod, image: gcr.io/distroless/base}, volume: *key, given: [*policy],
   expect: [error program-refuses], changes: *none}
- {case: a volume that may be absent is left alone, security: *root, container: *mongod, given: [*policy],
   volume: {secret: {secretName: s, defaultMode: 0400, optional: true}}, expect: [error program-refuses], changes: *none}
- {case: what the default does not break is not repaired, security: {runAsUser: 0, fsGroup: 7}, container: *mongod, volume: *key, given: [*policy],
   expect: [error program-refuses], changes: {}}
- {case: a copy of files whose names are not known cannot be proved, security: *root, container: {image: "busybox:1"}, given: [*policy],
   volume: {secret: {secretName: s, defaultMode: 0400}}, expect: [warning mode-widened], changes: *none}
