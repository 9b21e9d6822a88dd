- &nested
  case: a file inside a ConfigMap mount
  security: {runAsUser: 0}
  volume: {configMap: {name: c}}
  moreVolumes: [{name: s, secret: {secretName: s, items: [{key: a, path: a}]}}]
  moreMounts: [{name: s, mountPath: /v/a, subPath: a}]
  expect: [error mount-conflict]
- {<<: *nested, case: a directory inside it, moreMounts: [{name: s, mountPath: /v/a}], expect: []}
- {<<: *nested, case: a file inside an emptyDir, volume: {emptyDir: {}}, expect: []}

- &secrets {case: a Secret above the token by another name, spec: {automountServiceAccountToken: true}, volume: {secret: {secretName: s}},
   mount: {mountPath: /run/secrets}, expect: [warning mount-conflict], says: [mount it at /var/run/secrets]}
- {<<: *secrets, case: and by the same name, mount: {mountPath: /var/run/secrets}, expect: [], says: []}
