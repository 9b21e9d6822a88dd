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

- &forgotten
  case: a script that is mounted without a subPath
  security: {runAsUser: 0}
  volume: {configMap: {name: c, defaultMode: 0755, items: [{key: run.sh, path: run.sh}]}}
  mount: {mountPath: /app/run.sh}
  container: {command: [/app/run.sh]}
  expect: [error subpath-missing]
  says: ["add subPath: run.sh"]
- {<<: *forgotten, case: nothing is seen to use it, container: {}, expect: [warning subpath-missing]}
- {<<: *forgotten, case: the directory is meant, container: {command: [/app/run.sh/run.sh]}, expect: [], says: []}
- <<: *forgotten
  case: a key file that is mounted without one
  volume: {secret: {secretName: s, defaultMode: 0400, items: [{key: key, path: key}]}}
  mount: {mountPath: /k/key}
  container: {command: [mongod, --keyFile, /k/key]}
  says: ["add subPath: key"]

- case: a script that may read a file below the mount knows that it is a directory
  volume: {configMap: {name: c}}
  given: [{kind: ConfigMap, metadata: {name: c}, data: {a.conf: x}}]
  mount: {mountPath: /etc/a.conf}
  container: {command: [sh, -c, "if x; then app --config /etc/a.conf/a.conf; fi"]}
