- &typo
  case: a mistyped key
  security: {runAsUser: 0}
  volume: {configMap: {name: c}}
  mount: {subPath: nginx.cnof}
  given: [{kind: ConfigMap, metadata: {name: c}, data: {nginx.conf: x}}]
  files: {/v: "0777 0:0 r-"}
  expect: [error subpath-missing]
  says: ["write subPath: nginx.conf"]
- {<<: *typo, case: a key in place of its path, volume: {configMap: {name: c, items: [{key: nginx.conf, path: main}]}}, mount: {subPath: nginx.conf}, says: ["subPath: main"]}
- {<<: *typo, case: the keys are not known, given: [], files: {/v: "0644 0:0 r-"}, expect: [], says: []}
- {<<: *typo, case: an emptyDir makes directories on purpose, volume: {emptyDir: {}}, files: {}, expect: [], says: []}

- case: nothing writes the file into an emptyDir
  volume: {emptyDir: {}}
  mount: {subPath: server.properties}
  expect: [warning subpath-missing]

- case: a directory of an emptyDir may have a dot
  volume: {emptyDir: {}}
  mount: {subPath: conf.d}
