- &ext4
  case: PGDATA is the root of an ext4 volume
  container: {image: "postgres:17"}
  volume: {persistentVolumeClaim: {claimName: data}}
  mount: {mountPath: /var/lib/postgresql/data}
  given:
  - &claim {kind: PersistentVolumeClaim, metadata: {name: data}, spec: {storageClassName: c, accessModes: [ReadWriteOnce]}}
  - &class {kind: StorageClass, metadata: {name: c}, provisioner: ebs.csi.aws.com}
  expect: [warning directory-not-empty]
  says: [if no database is there yet, set PGDATA to a subdirectory, "change nothing"]
- {<<: *ext4, case: a disk in the pod names its type, volume: {iscsi: {targetPortal: t, iqn: i, lun: 0, fsType: ext4}}}
- &note {<<: *ext4, case: unknown storage gives a note, given: [], expect: [info directory-not-empty], says: [the container may exit, if claim data holds lost+found]}
- {<<: *note, case: so does an unknown driver, given: [*claim, {<<: *class, provisioner: d.example.com}]}
- <<: *note
  case: and an init container that may clear the volume
  given: [*claim, *class]
  spec: {initContainers: [{name: i, image: x, volumeMounts: [{name: v, mountPath: /v}]}]}
- &silent {<<: *ext4, case: xfs has no lost+found, given: [*claim, {<<: *class, parameters: {csi.storage.k8s.io/fstype: xfs}}], expect: [], says: []}
- {<<: *silent, case: nor has local-path, given: [*claim, {<<: *class, provisioner: rancher.io/local-path}]}
- {<<: *silent, case: nor CephFS, given: [*claim, {<<: *class, provisioner: cephfs.csi.ceph.com}]}
- {<<: *silent, case: nor an emptyDir, volume: {emptyDir: {}}}
- {<<: *silent, case: nor a hostPath, volume: {hostPath: {path: /srv/pg}}}
- {<<: *silent, case: nor NFS, volume: {nfs: {server: s, path: /pg}}, expect: [warning directory-unwritable]}
- &fine {<<: *ext4, case: a subPath is empty, mount: {mountPath: /var/lib/postgresql/data, subPath: pg}, expect: [], says: []}
- <<: *fine
  case: so is a subdirectory
  container: {image: "postgres:17", env: [{name: PGDATA, value: /var/lib/postgresql/data/pg}]}
  mount: &root {mountPath: /var/lib/postgresql/data}
- {<<: *fine, case: a ready container has its database, mount: *root, status: {containerStatuses: [{name: app, ready: true}]}}
- <<: *fine
  case: an init container removes it
  mount: *root
  spec: {initContainers: [{name: i, image: x, command: [rm, -rf, /v/lost+found], volumeMounts: [{name: v, mountPath: /v}]}]}
- {<<: *fine, case: a client sets nothing up, mount: *root, container: {image: "postgres:17", command: [pg_dump]}}
- {<<: *fine, case: nor does a program that is only told of PGDATA, mount: {}, container: {env: [{name: PGDATA, value: /v}]}}
- {<<: *ext4, case: MySQL 5.7 refuses too, container: {image: "mysql:5.7"}, mount: &mysql {mountPath: /var/lib/mysql}, says: [give the mount a subPath]}
- {<<: *fine, case: unless it is told to overlook it, container: {image: "mysql:5.7", args: [--ignore-db-dir=lost+found]}, mount: *mysql}
- &configured
  <<: *fine
  case: or its configuration file tells it so
  container: {image: "mysql:5.7"}
  mount: *mysql
  moreVolumes: [{name: conf, configMap: {name: conf}}]
  moreMounts: [{name: conf, mountPath: /etc/mysql/conf.d}]
  given: [*claim, *class, {kind: ConfigMap, metadata: {name: conf}, data: {my.cnf: "[mysqld]\nignore-db-dir=lost+found"}}]
- <<: *configured
  case: another setting does not
  given: [*claim, *class, {kind: ConfigMap, metadata: {name: conf}, data: {my.cnf: "[mysqld]\nskip-name-resolve"}}]
  expect: [warning directory-not-empty]
- {<<: *fine, case: as MySQL 8 does, container: {image: "mysql:8.4"}, mount: *mysql}

- &confirmed
  <<: *note
  case: the message of initdb confirms the note
  metadata: {uid: u}
  log: 'initdb: error: directory "/var/lib/postgresql/data" exists but is not empty'
  expect: [error directory-not-empty]
  says: [the container will exit, set PGDATA to a subdirectory of /var/lib/postgresql/data.]
- {<<: *confirmed, case: as PostgreSQL 11 words it, log: 'initdb: directory "/var/lib/postgresql/data" exists but is not empty'}
- <<: *confirmed
  case: a command that always runs initdb may have met a database
  container: {image: "postgres:17", command: [sh, -c, initdb && postgres]}
  expect: [error directory-not-empty, warning program-refuses]
  says: [the container will exit, "If it holds a database, change nothing"]
- <<: *confirmed
  case: the message of MySQL names no path
  container: {image: "mysql:5.7"}
  mount: *mysql
  log: &files "[ERROR] --initialize specified but the data directory has files in it. Aborting."
  says: [the container will exit, give the mount a subPath.]
- {<<: *confirmed, case: it does not confirm the directory of PostgreSQL, log: *files, expect: [error directory-not-empty, info directory-not-empty], says: [see what the directory holds]}
- {<<: *confirmed, case: a refusal that was not predicted, volume: {emptyDir: {}}, says: [/var/lib/postgresql/data is not empty, see what the directory holds]}
- <<: *note
  case: pg_basebackup sets up no new database
  metadata: {uid: u}
  log: 'pg_basebackup: error: directory "/var/lib/postgresql/data" exists but is not empty'
