- &root {case: "400", security: {runAsUser: 0}, volume: {secret: {secretName: s, defaultMode: 400}}, expect: [warning mode-decimal]}
- {<<: *root, case: 444 on an item, volume: {configMap: {name: c, items: [{key: a, path: a, mode: 444}]}}}
- {<<: *root, case: beside a fault that octal would not cure, security: {runAsUser: 1, runAsGroup: 1}, expect: [error file-unreadable, warning mode-decimal]}
- {<<: *root, case: the same value in octal, volume: {secret: {secretName: s, defaultMode: 0620}}, expect: []}
- <<: *root
  case: the forms that an API server prints
  volume:
    downwardAPI:
      items: [{path: a, mode: 420}, {path: b, mode: 256}, {path: c, mode: 493}, {path: d, mode: 416}, {path: e, mode: 504}, {path: f, mode: 384}]
  expect: []
