- &owned
  case: a whole mount
  security: {runAsUser: 1, runAsGroup: 7}
  volume: {secret: {secretName: s, defaultMode: 0400}}
  expect: [error file-unreadable]
  says: [cannot read any file in /v, "set fsGroup: 7"]
- <<: *owned
  case: one file among others
  volume: &mixed {secret: {secretName: s, items: [{key: a, path: a}, {key: b, path: b, mode: 0600}]}}
  expect: [info file-unreadable]
  says: [/v/b]
- {<<: *owned, case: one that an argument names, volume: *mixed, container: {args: [--key=/v/b]}, says: [/v/b]}
- {<<: *owned, case: one that a variable names, volume: *mixed, container: {env: [{name: KEY, value: /v/b}]}, says: [/v/b]}
- {<<: *owned, case: an unknown user, security: {}, expect: [warning file-unreadable], says: [if the image does not run as root]}
- {<<: *owned, case: an unknown user that cannot be root, security: {runAsNonRoot: true}, says: [set fsGroup]}
- {<<: *owned, case: gid 0 reads a group-readable file, security: {runAsUser: 1}, volume: {secret: {secretName: s, defaultMode: 0440}}, expect: [], says: []}
- <<: *owned
  case: fsGroup alone would not satisfy mongod
  container: {command: [mongod, --keyFile, /v/key]}
  says: [mongod cannot read its key file, private copy]
- <<: *owned
  case: an entrypoint that switches user loses fsGroup
  security: {fsGroup: 999}
  container: {image: "redis:7-alpine", args: [--tls-key-file, /v/key]}
  expect: [warning file-unreadable, info mode-widened]
  says: ["set runAsUser to 999"]

- case: the help for a directory names a directory's mode
  volume: {emptyDir: {}}
  mount: {readOnly: true}
  security: {runAsUser: 1000, runAsGroup: 1000}
  spec:
    initContainers:
    - {name: init, image: x, command: [chmod, "700", /v], securityContext: {runAsUser: 0}, volumeMounts: [{name: v, mountPath: /v}]}
  expect: [error file-unreadable]
  says: [with mode 0700 or 0750]

- case: a container need not read what it has given to another
  security: {runAsUser: 0}
  volume: {emptyDir: {}}
  moreVolumes: [{name: s, secret: {secretName: s, items: [{key: k, path: k}]}}]
  moreMounts: [{name: s, mountPath: /s}]
  container:
    command: [sh, -c, "cp /s/k /v/k && chmod 600 /v/k && chown 1:1 /v/k"]
    securityContext: {capabilities: {drop: [ALL], add: [CHOWN]}}

- case: a note promises no search for a cure
  security: {runAsUser: 1000, runAsGroup: 1000}
  volume: {secret: {secretName: s, items: [{key: a, path: a}, {key: b, path: b, mode: 0400}]}}
  expect: [info file-unreadable]
  says: [unless the container needs that file]
