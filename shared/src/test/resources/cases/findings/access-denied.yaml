- case: a path of the image
  metadata: &stored {uid: u}
  security: {runAsUser: 1000}
  log: 'nginx: [emerg] mkdir() "/var/cache/nginx/client_temp" failed (13: Permission denied)'
  expect: [error access-denied]
  says: ["uid 1000 was denied /var/cache/nginx/client_temp, which belongs to the image"]

- case: a read-only root
  metadata: *stored
  container: {securityContext: {readOnlyRootFilesystem: true}}
  log: "OSError: [Errno 30] Read-only file system: '/tmp/x'"
  expect: [error directory-unwritable]
  says: [the root file system is read-only]

- case: a script of the image that lacks x is not hidden by a volume
  metadata: *stored
  log: 'exec: "/tmp/run": permission denied'
  expect: [error access-denied]
  says: [give the file an x bit]

- case: root is squashed on NFS
  metadata: *stored
  security: {runAsUser: 0}
  volume: {nfs: {server: s, path: /}}
  log: "touch: cannot touch '/v/ready': Permission denied"
  expect: [error access-denied]
  says: [the storage server]

- case: a secret that can be read was to be written
  metadata: *stored
  security: {runAsUser: 1000}
  volume: &key {secret: {secretName: s, items: [{key: k, path: k}]}}
  log: "open /v/k: permission denied"
  expect: [error directory-unwritable]
  says: [the mount is read-only]

- case: only SELinux is left where the modes allow a read
  metadata: *stored
  security: {runAsUser: 1000}
  volume: *key
  log: "cat: /v/k: Permission denied"
  expect: [error access-denied]
  says: [though the modes allow it; SELinux]

- case: a relative path lies in the working directory
  metadata: *stored
  security: {runAsUser: 1000}
  container: {workingDir: /v}
  volume: *key
  log: "touch: k: Permission denied"
  expect: [error directory-unwritable]
  says: [/v/k]

- case: a database's relative path does not, as it moves into its data directory
  metadata: *stored
  security: {runAsUser: 1000}
  container: {workingDir: /v}
  volume: *key
  log: "Can't open or create append-only dir appendonlydir: Permission denied"
  expect: [error access-denied]
  says: [a database means its data directory]

- case: a complaint finds a program that nothing else gives away
  metadata: *stored
  security: {runAsUser: 1000}
  volume: *key
  log: '{"s":"I","attr":{"error":{"errmsg":"permissions on /v/k are too open"}}}'
  expect: [error program-refuses]
  says: [mongod will not start, its log shows mongod refusing the mode or owner of /v/k, private copy]

- case: and settles the doubt about an image's user
  metadata: *stored
  volume: {secret: {secretName: s, defaultMode: 256, items: [{key: k, path: k}]}}
  log: "Error: EACCES: permission denied, open '/v/k'"
  expect: [error file-unreadable]

- case: a termination message needs no log
  metadata: *stored
  security: {runAsUser: 1000}
  volume: *key
  container: {command: [/v/k]}
  status: {containerStatuses: [{name: app, state: {terminated: {exitCode: 128, message: 'exec: "/v/k": permission denied: unknown'}}}]}
  expect: [error not-executable]
  says: [its termination message shows permission denied to run /v/k]

- case: an event of the container counts too
  metadata: *stored
  status: {containerStatuses: [{name: app, state: {terminated: {exitCode: 128}}}]}
  given: [{kind: Event, metadata: {name: e}, involvedObject: {uid: u, fieldPath: "spec.containers{app}"}, message: 'exec: "/app": permission denied'}]
  expect: [error access-denied]
  says: [an event shows]

- case: a container that has recovered
  metadata: *stored
  status: {containerStatuses: [{name: app, ready: true, lastState: {terminated: {exitCode: 1, message: "open /x: permission denied"}}}]}

- case: a refusal that is not about a file
  metadata: *stored
  log: "git@example.com: Permission denied (publickey)."

- case: a failure that names no file is not passed over
  metadata: *stored
  security: {runAsUser: 1, runAsGroup: 1}
  status: {containerStatuses: [{name: app, state: {terminated: {exitCode: 1, message: "cannot start"}}}]}
  unknown: [Pod]

- case: the runtime's refusal to run a file is no refused write
  metadata: *stored
  security: {runAsUser: 1000}
  volume: *key
  log: 'failed to create containerd task: unable to start container process: exec: "/v/k": permission denied: unknown'
  expect: [error not-executable]
  says: [permission denied to run /v/k]

- case: initdb's failed chmod confirms that PostgreSQL refuses the directory
  metadata: *stored
  security: {runAsUser: 999}
  volume: {emptyDir: {}}
  container: {command: [postgres, -D, /v]}
  log: 'initdb: error: could not change permissions of directory "/v": Operation not permitted'
  expect: [error program-refuses]
  says: [no permission to change the mode or owner of /v]

- case: a workload has the findings of its failing pod
  object: &set
    kind: StatefulSet
    metadata: {name: db, uid: s}
    spec: {template: {spec: &locked {containers: [{name: app, image: x}]}}}
    status: {updateRevision: db-new}
  given: &revisions
  - {kind: ControllerRevision, metadata: {name: db-new}, data: {spec: {template: {spec: *locked}}}}
  - {kind: ControllerRevision, metadata: {name: db-old}, data: {spec: {template: {spec: *locked}}}}
  failing:
    kind: Pod
    metadata: &owned {name: db-0, uid: u, labels: {controller-revision-hash: db-new}, ownerReferences: [{kind: StatefulSet, name: db, controller: true}]}
    spec: *locked
  log: "touch: /tmp/x: Read-only file system"
  expect: [error access-denied]

- case: but not those of a pod from an older template
  object: *set
  given: *revisions
  failing: {kind: Pod, metadata: {<<: *owned, labels: {controller-revision-hash: db-old}}, spec: *locked}
  log: "touch: /tmp/x: Read-only file system"

- case: a template that was put right gets no error from the read that its old pod was denied
  object: &mended
    kind: StatefulSet
    metadata: {name: db, uid: s}
    spec:
      template:
        spec: &readable
          securityContext: {runAsUser: 999, runAsGroup: 999, fsGroup: 999}
          containers: [{name: app, image: x, volumeMounts: [{name: v, mountPath: /v, readOnly: true}]}]
          volumes: [{name: v, secret: &private {secretName: s, defaultMode: 256, items: [{key: k, path: k}]}}]
    status: {updateRevision: db-new}
  given: &history
  - {kind: ControllerRevision, metadata: {name: db-new}, data: {spec: {template: {spec: *readable}}}}
  - kind: ControllerRevision
    metadata: {name: db-old}
    data: {spec: {template: {spec: &unreadable {<<: *readable, securityContext: {runAsUser: 999, runAsGroup: 999}}}}}
  failing: &old {kind: Pod, metadata: {<<: *owned, labels: {controller-revision-hash: db-old}}, spec: *unreadable}
  log: "cp: can't open '/v/k': Permission denied"
  expect: [info mode-widened]

- case: nor from a message of that pod which does not say what was tried
  object: *mended
  given: *history
  failing: *old
  log: "open /v/k: permission denied"
  expect: [info mode-widened]

- case: nor from a write that only the old pod is known to try
  object: *mended
  given: *history
  failing: *old
  log: "touch: /v/k: Read-only file system"
  expect: [info mode-widened]

- case: the same write counts if the pod is up to date
  object: *mended
  given: *history
  failing: {kind: Pod, metadata: *owned, spec: *readable}
  log: "touch: /v/k: Read-only file system"
  expect: [error directory-unwritable, info mode-widened]

- case: a denied read stays a read in the trial of its fix
  metadata: *stored
  security: {runAsUser: 999, runAsGroup: 999}
  volume: {secret: *private}
  log: "open /v/k: permission denied"
  expect: [error file-unreadable]
  says: ["fsGroup: 999"]

- case: and in the trial of a fix for the pod's workload
  object: {<<: *mended, spec: {template: {spec: *unreadable}}, status: {updateRevision: db-old}}
  given: *history
  failing: *old
  log: "open /v/k: permission denied"
  expect: [error file-unreadable]
  says: ["fsGroup: 999"]

- case: unknown modes on a read-only mount are no sign of a write
  metadata: *stored
  security: {runAsUser: 999, runAsGroup: 999}
  volume: {nfs: {server: s, path: /}}
  mount: {readOnly: true}
  log: "open /v/k: permission denied"
  expect: [error access-denied]
  says: [--observe shows its real mode]

- case: a local volume that another pod had mounted gets no fsGroup
  metadata: *stored
  security: {runAsUser: 1000, runAsGroup: 1000, fsGroup: 1000}
  volume: {persistentVolumeClaim: {claimName: c}}
  given:
  - {kind: PersistentVolumeClaim, metadata: {name: c}, spec: {volumeName: disk}}
  - {kind: PersistentVolume, metadata: {name: disk}, spec: {local: {path: /disk}}}
  - kind: Event
    metadata: {name: e}
    involvedObject: {uid: u}
    reason: AlreadyMountedVolume
    message: The requested fsGroup is 1000, but the volume disk has GID 0. The volume may not be shareable.
  log: "touch: /v/x: Permission denied"
  expect: [error directory-unwritable, info fsgroup-ignored]
  says: [stop every pod that mounts this claim]

- case: a refused chmod is no sign that the file is read
  metadata: *stored
  security: {runAsUser: 0}
  volume: {emptyDir: {}}
  moreVolumes: [{name: s, secret: {secretName: s, defaultMode: 256, items: [{key: k, path: k}]}}]
  moreMounts: [{name: s, mountPath: /s}]
  container:
    command: [sh, -c, "cp /s/k /v/k && chown 1:1 /v/k && chmod 600 /v/k"]
    securityContext: {capabilities: {drop: [ALL], add: [CHOWN]}}
  log: "chmod: /v/k: Operation not permitted"
  expect: [error directory-unwritable]
