- &mongod
  case: fsGroup widens the key file
  security: {runAsUser: 999, runAsGroup: 999, fsGroup: 999}
  container: {command: [mongod, --keyFile, /v/key]}
  volume: {secret: {secretName: s, defaultMode: 0400}}
  files: {/v/key: "0440 0:999 r-"}
  expect: [error program-refuses]
  says: [no defaultMode can cure this, private copy]
- {<<: *mongod, case: whoever the user is, security: {fsGroup: 999}, says: []}
- {<<: *mongod, case: root can do without fsGroup, security: {runAsUser: 0, fsGroup: 999}, says: [remove fsGroup]}
- <<: *mongod
  case: refused whether or not an assumed group can read it
  security: {runAsUser: 5}
  volume: {secret: {secretName: s, defaultMode: 0440}}
  files: {}
- <<: *mongod
  case: a decimal mode is the one mistake
  security: {runAsUser: 0}
  volume: {secret: {secretName: s, defaultMode: 400}}
  files: {}
  says: ["write defaultMode: 0400"]
- &decimalKey
  <<: *mongod
  case: the x bit of a decimal mode is not kept
  security: {runAsUser: 0}
  volume: {secret: {secretName: s, defaultMode: 444}}
  files: {/v/key: "0674 0:0 r-"}
  expect: [error program-refuses, warning mode-decimal]
  says: ["defaultMode: 0400"]
- <<: *decimalKey
  case: unless a script beside the key needs it
  container: {command: [mongod, --keyFile, /v/key], livenessProbe: {exec: {command: [/v/check]}}}
  says: ["defaultMode: 0500"]
- <<: *decimalKey
  case: an x bit that was meant is kept
  volume: {secret: {secretName: s, defaultMode: 0555}}
  files: {}
  expect: [error program-refuses]
  says: ["defaultMode: 0500"]
- {<<: *mongod, case: the flag alone only suggests the program, container: {args: [--keyFile, /v/key]}, files: {}, expect: [warning program-refuses], says: [if this container runs mongod]}
- {<<: *mongod, case: another program of the same image, container: {image: "mongo:8", command: [mongosh]}, files: {}, expect: [info mode-widened], says: []}
- &ssh
  case: ssh refuses only if the unknown user is root
  container: {command: [ssh, -i, /v/id]}
  volume: {secret: {secretName: s}}
  expect: [warning program-refuses]
  says: [if the image runs as root]
- {<<: *ssh, case: and accepts root's key from another user, security: {runAsNonRoot: true}, expect: [], says: []}
- <<: *ssh
  case: two doubts make no finding
  container: {}
  volume: {secret: {secretName: s, items: [{key: ssh-privatekey, path: id}]}}
  expect: []
  says: []
- &postgres
  case: the root of a new disk is not PostgreSQL's own
  security: {runAsUser: 999, runAsGroup: 999, fsGroup: 999}
  container: {image: "postgres:16"}
  volume: {persistentVolumeClaim: {claimName: c}}
  mount: {mountPath: /var/lib/postgresql/data}
  expect: [warning program-refuses, info directory-not-empty]
- {<<: *postgres, case: unless its entrypoint starts as root and takes it, security: {}, expect: [info directory-not-empty]}

- case: a configuration file need not stay executable
  volume: {configMap: {name: c, defaultMode: 0777, items: [{key: my.cnf, path: my.cnf}]}}
  mount: {mountPath: /etc/mysql/conf.d}
  container: {image: "mysql:8"}
  expect: [error program-refuses]
  says: ["set defaultMode: 0444"]

- case: a key in the data directory is mounted by itself before it is copied
  security: {runAsUser: 999, runAsGroup: 999, fsGroup: 999}
  volume: {secret: {secretName: s, items: [{key: key, path: key}]}}
  mount: {mountPath: /data/db}
  container: {image: "mongo:8", args: [--keyFile, /data/db/key]}
  expect: [error program-refuses, error directory-unwritable]
  says: [mount the file by itself, private copy of /data/db/key]

- case: no cure freezes a token
  security: {runAsUser: 1, runAsGroup: 1}
  volume: {projected: {sources: [{secret: {name: s, items: [{key: p, path: p}]}}, {serviceAccountToken: {path: token}}]}}
  container: {command: [pg_dump], env: [{name: PGPASSFILE, value: /v/p}]}
  expect: [error program-refuses]
  says: [also holds a token]

- &envFrom
  case: an unread envFrom may set PGDATA
  security: {runAsUser: 999, runAsGroup: 999, fsGroup: 999}
  volume: {emptyDir: {}}
  mount: {mountPath: /var/lib/postgresql/data}
  container: {image: "postgres:16", envFrom: [{secretRef: {name: s}}]}
  expect: [warning program-refuses]
  says: [if Secret s does not set PGDATA]
- {<<: *envFrom, case: its keys show that it does not, given: [{kind: Secret, metadata: {name: s}, data: {OTHER: ""}}], expect: [error program-refuses], says: []}
- {<<: *envFrom, case: or that it does, given: [{kind: Secret, metadata: {name: s}, data: {PGDATA: ""}}], expect: [], says: []}

- case: a Secret that everyone can read already may stay so
  volume: {secret: {secretName: s, defaultMode: 0777, items: [{key: my.cnf, path: my.cnf}]}}
  mount: {mountPath: /etc/mysql/conf.d}
  container: {image: "mysql:8"}
  expect: [error program-refuses]
  says: ["set defaultMode: 0444 on volume v.\n"]

- case: an entrypoint merely runs another program, as root
  volume: {secret: {secretName: s, defaultMode: 0600}}
  moreVolumes: [{name: d, emptyDir: {}}]
  moreMounts: [{name: d, mountPath: /var/lib/postgresql/data, readOnly: true}]
  container: {image: "postgres:16", args: [pg_dump], env: [{name: PGPASSFILE, value: /v/p}]}
- case: that need not be a known one
  volume: {emptyDir: {}}
  mount: {mountPath: /var/lib/postgresql/data, readOnly: true}
  container: {image: "postgres:16", args: [tar, cf, /tmp/x, /var/lib/postgresql/data]}

- case: the many modes that fail for a key with siblings do not crowd out the private copy
  container: {command: [ssh, -i, /v/id]}
  volume: {secret: {secretName: s}}
  given: [{kind: Secret, metadata: {name: s}, data: {id: "", known_hosts: ""}}]
  expect: [warning program-refuses]
  says: [private copy]

- case: an fsGroup is no cure if it spoils keys whose names are not known, which can be neither mounted singly nor copied
  security: {runAsUser: 1000, runAsGroup: 1000}
  volume: {secret: {secretName: s, defaultMode: 0400}}
  moreVolumes: [{name: k, secret: {secretName: k, defaultMode: 0400}}]
  spec: {initContainers: [{name: i, image: x, command: [git, pull], securityContext: {runAsUser: 0}, volumeMounts: [{name: k, mountPath: /root/.ssh}]}]}
  expect: [error file-unreadable]
  says: [found no change, "one could set fsGroup: 1000", but then ssh]

- case: a copy makes an optional Secret a needed one
  security: {runAsUser: 1000, fsGroup: 1000}
  container: {command: [psql], env: [{name: PGPASSFILE, value: /v/p}]}
  volume: {secret: {secretName: s, optional: true}}
  expect: [error program-refuses]
  says: [no longer starts without /v/p]

- case: a copy by the right user lacks only its chmod
  security: {runAsUser: 999, runAsGroup: 999, fsGroup: 999}
  container: {command: [mongod, --keyFile, /v/k]}
  volume: {emptyDir: {}}
  moreVolumes: [{name: s, secret: {secretName: s, items: [{key: k, path: k}]}}]
  spec: {initContainers: [{name: i, image: x, command: [cp, /s/k, /v/k], volumeMounts: [{name: v, mountPath: /v}, {name: s, mountPath: /s}]}]}
  expect: [error program-refuses]
  says: [chmod the file to 0600 where it is made]

- case: a mounted entrypoint may run its arguments
  volume: {secret: {secretName: s, items: [{key: k, path: k}]}}
  moreVolumes: [{name: e, configMap: {name: c, defaultMode: 0555}}]
  moreMounts: [{name: e, mountPath: /e}]
  security: {runAsUser: 0}
  container: {command: [/e/entrypoint.sh, mongod, --keyFile, /v/k]}
  expect: [warning program-refuses]
  says: [the script gets as far as running mongod]
