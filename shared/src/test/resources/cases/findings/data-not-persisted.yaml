- &above
  case: a VOLUME covers the claim
  container: {image: "postgres:17"}
  volume: {persistentVolumeClaim: {claimName: data}}
  mount: {mountPath: /var/lib/postgresql}
  expect: [warning data-not-persisted]
  says: [mount claim data at /var/lib/postgresql/data and point the program at /var/lib/postgresql/data/pgdata]
- {<<: *above, case: the same cure suits a user who is not root, security: {runAsUser: 999, runAsGroup: 999, fsGroup: 999}}
- {<<: *above, case: a subPath holds no lost+found, mount: {mountPath: /var/lib/postgresql, subPath: pg}, says: [at /var/lib/postgresql/data.]}
- <<: *above
  case: nor does a PGDATA that is further down already
  container: {image: "postgres:17", env: [{name: PGDATA, value: /var/lib/postgresql/data/pg}]}
  says: [at /var/lib/postgresql/data.]
- {<<: *above, case: MySQL has no variable, container: {image: "mysql:5.7"}, mount: {mountPath: /var/lib}, says: ["at /var/lib/mysql with subPath: data"]}
- {<<: *above, case: mongod takes the root, container: {image: "mongo:7"}, mount: {mountPath: /data}, says: [at /data/db.]}
- {<<: *above, case: the claim is at the VOLUME, mount: &former {mountPath: /var/lib/postgresql/data}, expect: [info directory-not-empty], says: []}
- {<<: *above, case: release 18 wants the parent, container: &new {image: "postgres:18"}, expect: [], says: []}
- {<<: *above, case: and refuses the former place, container: *new, mount: *former, expect: [error data-not-persisted], says: [will exit]}
- {<<: *above, case: unless PGDATA is set, container: {<<: *new, env: [{name: PGDATA, value: /var/lib/postgresql/data/pg}]}, mount: *former, expect: [], says: []}
