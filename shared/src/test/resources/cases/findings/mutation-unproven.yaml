- case: a rule that reads what it computes
  objects: [{kind: Mutation, metadata: {name: a}, spec: {location: spec.image, when: "self != null && !self.startsWith('m/')", setExpression: "'m/' + self"}}]
  expect: [warning mutation-unproven]

- case: a computed key whose prefix the read key has
  objects: [{kind: Mutation, metadata: {name: a}, spec: {location: metadata.labels, when: "self != null && 'role' in self", mergeExpression: "{'ro' + self.role: 'true'}"}}]
  expect: [warning mutation-unproven]

- case: a computed key with no prefix
  objects: [{kind: Mutation, metadata: {name: a}, spec: {location: metadata.labels, when: "self != null && 'role' in self", mergeExpression: "{self.role: 'true'}"}}]
  expect: [warning mutation-unproven]

- case: a value computed from a field that settles
  objects:
  - {kind: Mutation, metadata: {name: a}, spec: {location: spec.a, setExpression: "object.spec.?b.orValue(0) + 1"}}
  - {kind: Mutation, metadata: {name: b}, spec: {location: spec.b, when: has(object.spec.a), set: 1}}

- case: a loop over a list reads only the fields that it names
  objects:
  - kind: Mutation
    metadata: {name: a}
    spec: {location: "spec.containers[name: *].workingDir", setExpression: "object.spec.containers.exists(c, c.name == 'db') ? '/db' : '/' + element.name"}
