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

- &initScripts
  case: a database's own user runs its first scripts
  volume: {configMap: {name: c, defaultMode: 0700, items: [{key: a, path: a.sh}]}}
  mount: {mountPath: /docker-entrypoint-initdb.d}
  container: {image: "postgres:16"}
  expect: [warning file-unreadable]
  says: [uid 999 cannot read /docker-entrypoint-initdb.d/a.sh, "set defaultMode: 0555"]
- {<<: *initScripts, case: MySQL's does too, container: {image: "mysql:8.4", args: [mysqld]}}
- {<<: *initScripts, case: it can read them by default, volume: {configMap: {name: c}}, expect: [], says: []}
- {<<: *initScripts, case: nobody reads them under another command, container: {image: "postgres:16", command: [sleep, "1"]}, expect: [], says: []}

- &passwordFile
  case: MongoDB's entrypoint reads its password after it has left root
  volume: {secret: {secretName: s, defaultMode: 0400, items: [{key: p, path: p}]}}
  container: {image: "mongo:8", env: [{name: MONGO_INITDB_ROOT_PASSWORD_FILE, value: /v/p}]}
  expect: [warning file-unreadable]
  says: [uid 999 cannot read /v/p]
- {<<: *passwordFile, case: PostgreSQL's reads it before, container: {image: "postgres:16", env: [{name: POSTGRES_PASSWORD_FILE, value: /v/p}]}, expect: [], says: []}

- &rootsCopy
  case: a copy that root made is closed to the user that an entrypoint becomes
  volume: {emptyDir: {}}
  moreVolumes: [{name: s, secret: {secretName: s}}]
  container: {image: "mongo:7", args: [--keyFile, /v/key]}
  spec:
    initContainers:
    - {name: init, image: busybox, command: [sh, -c, "cp /s/key /v/key; chmod 400 /v/key"], volumeMounts: [{name: v, mountPath: /v}, {name: s, mountPath: /s}]}
  expect: [warning file-unreadable]
  says: [set runAsUser to 999 in init container init]

- case: an image's usual root does not read where root is forbidden
  security: {runAsNonRoot: true}
  volume: {secret: {secretName: s, defaultMode: 0400, items: [{key: k, path: k}]}}
  container: {image: busybox, command: [cat, /v/k]}
  expect: [error file-unreadable, warning root-conflict]
  says: [a user other than root cannot read /v/k, set fsGroup]

- case: an fsGroup is surer than a mode that counts on group 0
  security: {runAsUser: 65533}
  volume: {secret: {secretName: s, defaultMode: 0400, items: [{key: k, path: k}]}}
  container: {command: [cat, /v/k]}
  expect: [error file-unreadable]
  says: ["set fsGroup: 65533"]
