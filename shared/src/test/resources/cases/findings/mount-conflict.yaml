- &nested
  case: a file inside a ConfigMap mount
  security: {runAsUser: 0}
  volume: {configMap: {name: c}}
  moreVolumes: [{name: s, secret: {secretName: s, items: [{key: a, path: a}]}}]
  moreMounts: [{name: s, mountPath: /v/a, subPath: a}]
  expect: [error mount-conflict]
- {<<: *nested, case: a directory inside it, moreMounts: [{name: s, mountPath: /v/a}], expect: []}
- {<<: *nested, case: a file inside an emptyDir, volume: {emptyDir: {}}, expect: []}
