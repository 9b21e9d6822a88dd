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
  expect: [warning program-refuses]
- {<<: *postgres, case: unless its entrypoint starts as root and takes it, security: {}, expect: []}
