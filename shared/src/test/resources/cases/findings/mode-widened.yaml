- &widened
  case: once for a volume
  security: {runAsUser: 1, fsGroup: 2}
  volume: {secret: {secretName: s, defaultMode: 0600, items: [{key: a, path: a}, {key: b, path: b}]}}
  expect: [info mode-widened]
  says: [makes it 0640]
- {<<: *widened, case: a mode that the group could read anyway, volume: {secret: {secretName: s, defaultMode: 0640}}, expect: [], says: []}
