- case: two rules swap a value, although each pass ends where it began
  objects:
  - &up {kind: Mutation, metadata: {name: up}, spec: {location: spec.a, when: self == 'x', set: z}}
  - {kind: Mutation, metadata: {name: down}, spec: {location: spec.a, when: self == 'z', set: x}}
  expect: [error mutation-cycle]
  says: ["Mutations down, up never settle", for example on CREATE]

- case: a chain that leads nowhere back
  objects: [*up, {kind: Mutation, metadata: {name: further}, spec: {location: spec.a, when: self == 'z', set: w}}]

- case: a floor and a ceiling
  objects:
  - &floor {kind: Mutation, metadata: {name: floor}, spec: {location: spec.replicas, when: self != null && self < 2, set: 2}}
  - {kind: Mutation, metadata: {name: ceiling}, spec: {location: spec.replicas, when: self != null && self > 9, set: 9}}

- case: a ceiling below the floor
  objects: [*floor, {kind: Mutation, metadata: {name: ceiling}, spec: {location: spec.replicas, when: self != null && self > 1, set: 1}}]
  expect: [error mutation-cycle]

- case: the same rules on different kinds never meet
  objects:
  - {kind: Mutation, metadata: {name: a}, spec: {match: {kinds: [{kinds: [Pod]}]}, location: spec.a, when: self == 'x', set: z}}
  - {kind: Mutation, metadata: {name: b}, spec: {match: {kinds: [{kinds: [Job]}]}, location: spec.a, when: self == 'z', set: x}}

- case: a value that grows for ever
  objects: [{kind: Mutation, metadata: {name: a}, spec: {location: "spec.containers[name: *].image", setExpression: "'mirror/' + self"}}]
  expect: [error mutation-cycle]

- case: a computed key cannot be a literal key that lacks its prefix
  objects: [{kind: Mutation, metadata: {name: a}, spec: {location: metadata.annotations, when: "self != null && 'team' in self", mergeExpression: "{'example.com/' + self.team: 'x'}"}}]

- case: at run time the object is left alone
  spec: {priorityClassName: x}
  given:
  - {kind: Mutation, metadata: {name: up}, spec: {location: spec.priorityClassName, when: self == 'x', set: z}}
  - {kind: Mutation, metadata: {name: down}, spec: {location: spec.priorityClassName, when: self == 'z', set: x}}
  changes: {}
  expect: [error mutation-cycle]
