- case: two constants on one field
  objects:
  - &a {kind: Mutation, metadata: {name: a}, spec: {match: {kinds: &pods [{kinds: [Pod]}], namespaces: [one]}, location: spec.a, set: 1}}
  - {kind: Mutation, metadata: {name: b}, spec: {location: spec.a, set: 2}}
  expect: [warning mutation-conflict]
  says: [b overwrites what a writes]

- case: the same constant
  objects: [*a, {kind: Mutation, metadata: {name: b}, spec: {location: spec.a, set: 1}}]

- case: one of them only fills a gap
  objects: [*a, {kind: Mutation, metadata: {name: b}, spec: {location: spec.a, when: self == null, set: 2}}]

- case: different namespaces
  objects: [*a, {kind: Mutation, metadata: {name: b}, spec: {match: {kinds: *pods, namespaces: [two]}, location: spec.a, set: 2}}]

- case: at run time the later name wins
  given:
  - {kind: Mutation, metadata: {name: b}, spec: {location: spec.hostname, set: b}}
  - {kind: Mutation, metadata: {name: a}, spec: {location: spec.hostname, set: a}}
  changes: {/spec/hostname: b b derived}

- case: namespace labels that exclude each other
  objects:
  - {kind: Mutation, metadata: {name: a}, spec: {match: {kinds: *pods, namespaceSelector: {matchLabels: {env: prod}}}, location: spec.a, set: 1}}
  - {kind: Mutation, metadata: {name: b}, spec: {match: {kinds: *pods, namespaceSelector: {matchLabels: {env: dev}}}, location: spec.a, set: 2}}

- case: labels that exclude each other
  objects:
  - {kind: Mutation, metadata: {name: a}, spec: {match: {kinds: *pods, labelSelector: {matchLabels: {env: prod}}}, location: spec.a, set: 1}}
  - {kind: Mutation, metadata: {name: b}, spec: {match: {kinds: *pods, labelSelector: {matchExpressions: [{key: env, operator: DoesNotExist}]}}, location: spec.a, set: 2}}

- case: labels that do not
  objects:
  - {kind: Mutation, metadata: {name: a}, spec: {match: {kinds: *pods, labelSelector: {matchLabels: {env: prod}}}, location: spec.a, set: 1}}
  - {kind: Mutation, metadata: {name: b}, spec: {match: {kinds: *pods, labelSelector: {matchExpressions: [{key: env, operator: NotIn, values: [dev]}]}}, location: spec.a, set: 2}}
  expect: [warning mutation-conflict]

- case: a pattern that the other excludes
  objects:
  - {kind: Mutation, metadata: {name: a}, spec: {match: {kinds: *pods, namespaces: [prod-*]}, location: spec.a, set: 1}}
  - {kind: Mutation, metadata: {name: b}, spec: {match: {kinds: *pods, excludedNamespaces: [prod*]}, location: spec.a, set: 2}}

- case: a pattern that it excludes in part
  objects:
  - {kind: Mutation, metadata: {name: a}, spec: {match: {kinds: *pods, namespaces: [prod*]}, location: spec.a, set: 1}}
  - {kind: Mutation, metadata: {name: b}, spec: {match: {kinds: *pods, excludedNamespaces: [prod-*]}, location: spec.a, set: 2}}
  expect: [warning mutation-conflict]
