- &absent {case: the cluster has no such Secret, security: {runAsUser: 0}, volume: {secret: {secretName: api-key}}, absent: [secret/api-key], expect: [error source-missing]}
- {<<: *absent, case: nor such a claim, volume: {persistentVolumeClaim: {claimName: c}}, absent: [pvc/c]}
- {<<: *absent, case: the input need not hold it, absent: [], expect: []}
- <<: *absent
  case: a near miss shows the mistake
  absent: []
  given: [&key {kind: Secret, metadata: {name: apikey}, stringData: {token: x}}]
  expect: [warning source-missing]
  says: ["secretName: apikey"]
- {<<: *absent, case: so does another namespace, absent: [], given: [{kind: Secret, metadata: {name: api-key, namespace: ops}}], expect: [warning source-missing], says: [ops/api-key]}
- {<<: *absent, case: a listed key, given: [*key], volume: {secret: {secretName: apikey, items: [{key: tokne, path: t}]}}, says: ["key: token"]}
- {<<: *absent, case: an optional key, given: [*key], volume: {secret: {secretName: apikey, optional: true, items: [{key: other, path: t}]}}, expect: []}
- {<<: *absent, case: a key that a program's flag names, given: [*key], volume: {secret: {secretName: apikey}}, container: {command: [mongod, --keyFile, /v/key]}}

- case: nothing copies the key into an emptyDir
  container: {image: "mongo:8", args: [--keyFile, /v/key]}
  volume: {emptyDir: {}}
  expect: [warning source-missing]

- case: the container's own script may make it
  container: {image: "mongo:8", command: [sh, -c, "make-key; mongod --keyFile /v/key"]}
  volume: {emptyDir: {}}

- &links
  case: a recursive copy takes a Secret's links
  volume: {secret: {secretName: s}}
  moreVolumes: [{name: out, emptyDir: {}}]
  moreMounts: [{name: out, mountPath: /out}]
  container: {command: [sh, -c, "cp -r /v/* /out/"]}
  expect: [warning source-missing]
  says: [leads nowhere, add -L]
- {<<: *links, case: with -L it takes the files, container: {command: [sh, -c, "cp -rL /v/* /out/"]}, expect: [], says: []}
- {<<: *links, case: the whole directory holds what they lead to, container: {command: [cp, -a, /v/., /out]}, expect: [], says: []}
- {<<: *links, case: as does its data directory, container: {command: [sh, -c, "cp -r /v/..data/* /out"]}, expect: [], says: []}

- case: links lead somewhere if the dot names are copied too
  volume: {configMap: {name: c}}
  given: [{kind: ConfigMap, metadata: {name: c}, data: {a: x}}]
  moreVolumes: [{name: d, emptyDir: {}}]
  moreMounts: [{name: d, mountPath: /d}]
  container: {command: [sh, -c, "cp -r /v/* /v/.??* /d/"]}

- {case: a variable's key, container: {env: [{name: P, valueFrom: {secretKeyRef: {name: s, key: pasword}}}]},
   given: [{kind: Secret, metadata: {name: s}, data: {password: ""}}], expect: [error source-missing], says: ["write key: password"]}
- {case: an optional variable, container: {envFrom: [{secretRef: {name: s, optional: true}}]}, absent: [secret/s]}
- {case: envFrom, container: {envFrom: [{configMapRef: {name: c}}]}, absent: [configmap/c], expect: [error source-missing]}
- {case: a service account, spec: {serviceAccountName: ghost}, absent: [serviceaccount/ghost], expect: [error source-missing]}
- case: a chart's workload names no namespace, and its account does
  spec: {serviceAccountName: app}
  given: [{kind: ServiceAccount, metadata: {name: app, namespace: release}}]
