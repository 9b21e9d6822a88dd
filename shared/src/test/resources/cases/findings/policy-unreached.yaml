- case: the webhook is installed for pods alone
  given:
  - &installed
    kind: MutatingWebhookConfiguration
    metadata: {name: secperm}
    webhooks: [{name: mutate.secperm.dev, rules: [{apiGroups: [""], resources: [pods], operations: [CREATE]}]}]
  objects: [{kind: Mutation, metadata: {name: a}, spec: {match: {kinds: [{apiGroups: [""], kinds: [Node]}]}, location: metadata.labels.a, set: b}}]
  expect: [warning policy-unreached]
  says: [--resource nodes]

- case: a pod rule is reached
  given: [*installed]
  objects: [{kind: Mutation, metadata: {name: a}, spec: {match: {kinds: [{apiGroups: [""], kinds: [Pod]}]}, location: metadata.labels.a, set: b}}]
