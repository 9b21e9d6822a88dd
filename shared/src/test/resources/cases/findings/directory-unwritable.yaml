- &disk
  case: a new disk without fsGroup
  security: {runAsUser: 1, runAsGroup: 7}
  volume: {persistentVolumeClaim: {claimName: c}}
  expect: [warning directory-unwritable]
  says: [as on a new disk, "set fsGroup: 7"]
- {<<: *disk, case: with fsGroup, security: {runAsUser: 1, fsGroup: 7}, expect: [], says: []}
- {<<: *disk, case: an unknown user with no sign of a write, security: {}, expect: [], says: []}
- {<<: *disk, case: a mount that is only read, mount: {readOnly: true}, expect: [], says: []}
- {<<: *disk, case: a well-known image's data, security: {}, container: {image: "grafana/grafana:11"}, mount: {mountPath: /var/lib/grafana}, says: ["set fsGroup: 472"]}
- <<: *disk
  case: fsGroup is no cure on the node
  volume: {hostPath: {path: /d, type: DirectoryOrCreate}}
  says: [give the directory on the node]
- <<: *disk
  case: a write to a ConfigMap
  volume: {configMap: {name: c}}
  container: {command: [sh, -c, "sed -i s/a/b/ /v/app.conf"]}
  expect: [error directory-unwritable]
  says: [read-only, emptyDir]
- <<: *disk
  case: a chmod of a Secret
  volume: {secret: {secretName: s}}
  container: {command: [sh, -c, "chmod 600 /v/key && app"]}
  expect: [error directory-unwritable]
  says: [cannot change /v/key]
- {<<: *disk, case: a chmod whose failure is ignored, volume: {secret: {secretName: s}}, container: {command: [sh, -c, "chmod 600 /v/key || true"]}, expect: [], says: []}

- &chmod
  case: a shell without -e goes on after a failed chmod
  security: {runAsUser: 1, runAsGroup: 1}
  volume: {configMap: {name: c}}
  container: {command: [sh, -c, "chmod +x /v/run.sh\nexec app"]}
- {<<: *chmod, case: with -e it stops, container: {command: [sh, -ec, "chmod +x /v/run.sh; app"]}, expect: [error directory-unwritable]}
- {<<: *chmod, case: likewise with set, container: {command: [sh, -c, "set -o errexit; chmod +x /v/run.sh; app"]}, expect: [error directory-unwritable]}
- {<<: *chmod, case: the last command gives the exit code, container: {command: [sh, -c, "app; chmod +x /v/run.sh"]}, expect: [error directory-unwritable]}

- &chown
  case: only root gives a directory away
  security: {runAsUser: 1, runAsGroup: 1, fsGroup: 1}
  volume: {emptyDir: {}}
  container: {command: [chown, -R, "1:1", /v]}
  expect: [error directory-unwritable]
  says: [uid 1 may not chown /v, remove the]
- {<<: *chown, case: only an owner changes a mode, container: {command: [chmod, "700", /v]}, says: [may not chmod /v]}
- {<<: *chown, case: root without the capability, security: {runAsUser: 0}, container: {command: [chown, "1", /v], securityContext: {capabilities: {drop: [ALL]}}}, says: [CHOWN]}
- {<<: *chown, case: root with it, security: {runAsUser: 0}, expect: [], says: []}
- {<<: *chown, case: a chown by an unknown user, security: {}, expect: [], says: []}
- {<<: *chown, case: a chown of what may be a new disk, security: {runAsUser: 1, runAsGroup: 1}, volume: {awsElasticBlockStore: {volumeID: d}}, expect: [warning directory-unwritable], says: [uid 1 may not chown /v, as on a new disk]}
- {<<: *chown, case: a chown of such a disk by an unknown user, security: {}, volume: {awsElasticBlockStore: {volumeID: d}}, expect: [], says: []}
- {<<: *chown, case: a chmod of what it made, container: {command: [sh, -ec, "mkdir /v/d; chmod 700 /v/d"]}, expect: [], says: []}
- {<<: *chown, case: "an || later in the chain catches it", container: {command: [sh, -c, "chown 1 /v && chmod 700 /v || true; app"]}, expect: [], says: []}
- {<<: *chown, case: "a chain that is not the last stops nothing", container: {command: [sh, -c, "set -e; chown 1 /v && echo done; app"]}, expect: [], says: []}
- {<<: *chown, case: "a subshell whose failure is caught", container: {command: [sh, -c, "set -e; (chown 1 /v; echo) || true; app"]}, expect: [], says: []}
- {<<: *chown, case: "a group whose failure is caught", container: {command: [sh, -c, "set -e; { chown 1 /v; echo; } || true; app"]}, expect: [], says: []}
- {<<: *chown, case: "errexit is turned off again", container: {command: [sh, -c, "set -e; set +o errexit; chown 1 /v; app"]}, expect: [], says: []}
- {<<: *chown, case: "or turned off among other options", container: {command: [sh, -c, "set -ex; set +ex; chown 1 /v; app"]}, expect: [], says: []}
- {<<: *chown, case: "in the background", container: {command: [sh, -c, "set -e; chown 1 /v & app"]}, expect: [], says: []}
- {<<: *chown, case: "a subshell's errexit ends with it", container: {command: [sh, -c, "(set -e; true); chown 1 /v; app"]}, expect: [], says: []}
- {<<: *chown, case: the last chain goes on over a line break, container: {command: [sh, -c, "echo; chown 1 /v &&\n echo &&\n app\n"]}}
- {<<: *chown, case: a guard that exits with a failure leaves no doubt, container: {command: [sh, -ec, "test -d /v || exit 1; chown 1 /v; app"]}}
- {<<: *chown, case: the script may have ended well before it, container: {command: [sh, -ec, "[ $(id -u) = 0 ] || exit 0; chown 1 /v"]}, expect: [], says: []}
- {<<: *chown, case: or have become another program, container: {command: [sh, -ec, "if x; then exec app; fi; chown 1 /v"]}, expect: [], says: []}
- {<<: *chown, case: a copy is no cure for a chown, volume: {secret: {secretName: s}}, says: [write somewhere else]}

- &data
  case: an image's data directory is read-only
  volume: {configMap: {name: c}}
  mount: {mountPath: /var/lib/grafana}
  container: {image: "grafana/grafana:11"}
  expect: [error directory-unwritable]
  says: [write somewhere else]
- {<<: *data, case: a variable moves it, container: {image: "grafana/grafana:11", env: [{name: GF_PATHS_DATA, value: /d}]}, expect: [], says: []}
- {<<: *data, case: a flag moves it, mount: {mountPath: /prometheus}, container: {image: "prom/prometheus:v3", args: [--storage.tsdb.path=/d]}, expect: [], says: []}
- {<<: *data, case: an entrypoint cannot chown it, mount: {mountPath: /data/db}, container: {image: "mongo:8"}}
- {<<: *data, case: a moved data directory is not copied either, mount: {mountPath: /d}, container: {image: "grafana/grafana:11", env: [{name: GF_PATHS_DATA, value: /d}]}}
- <<: *data
  case: a Secret's variable moves it
  container: {image: "grafana/grafana:11", envFrom: [{secretRef: {name: s}}]}
  given: [{kind: Secret, metadata: {name: s}, data: {GF_PATHS_DATA: ""}}]
  expect: []
  says: []

- case: a subPath that the kubelet makes on a claim belongs to root, whoever was given the volume's root
  volume: {persistentVolumeClaim: {claimName: c}}
  mount: {subPath: data}
  security: {runAsUser: 1000, runAsGroup: 1000}
  spec:
    initContainers:
    - {name: init, image: x, command: [sh, -c, "chown -R 1000:1000 /v && chmod -R 755 /v"], securityContext: {runAsUser: 0}, volumeMounts: [{name: v, mountPath: /v}]}
  expect: [warning directory-unwritable]
  says: [if data is not on the volume yet]

- &locked
  case: a literal write under a read-only root
  container: {command: [sh, -ec, "date > /tmp/started; app"], securityContext: &readOnlyRoot {readOnlyRootFilesystem: true}}
  expect: [error directory-unwritable]
  says: [mount an emptyDir at /tmp]
- {<<: *locked, case: with a mount there, volume: {emptyDir: {}}, mount: {mountPath: /tmp}, expect: [], says: []}
- {case: what the runtime mounts stays writable, container: {command: [sh, -ec, "date > /dev/termination-log"], securityContext: *readOnlyRoot}}
- {case: a mount at /var/run covers /run, container: {command: [touch, /run/x], securityContext: *readOnlyRoot}, volume: {emptyDir: {}}, mount: {mountPath: /var/run}}
- case: an emptyDir is not offered over the image's own files
  container: {command: [sed, -i, s/a/b/, /app/config.js], securityContext: *readOnlyRoot}
  expect: [warning directory-unwritable]
  says: [declares no VOLUME, if the image keeps nothing there]
- {case: a known program's own directories, container: {image: "nginx:1.29", securityContext: *readOnlyRoot},
   expect: [warning directory-unwritable, warning directory-unwritable], says: [mount an emptyDir at /var/cache/nginx and /run]}
- {case: a VOLUME stays writable, container: {image: "postgres:17", securityContext: *readOnlyRoot}, expect: [warning directory-unwritable],
   says: [mount an emptyDir at /var/run/postgresql]}
- {case: root on NFS, security: {runAsUser: 0}, container: {command: [chown, "5", /v]}, volume: {nfs: {server: s, path: /}},
   files: {/v: "???? ?:? ??"}, expect: [warning directory-unwritable], says: [ask the storage admin]}
- case: an entrypoint without CHOWN
  container: {image: "mongo:8", securityContext: {capabilities: {drop: [CHOWN]}}}
  volume: {emptyDir: {}}
  mount: {mountPath: /data/db}
  expect: [warning directory-unwritable]
  says: [set runAsUser to 999]
- &needless
  case: an init container that only fails to chown goes
  security: {runAsUser: 1, runAsGroup: 1}
  volume: {emptyDir: {}}
  spec: {initContainers: [{name: own, image: x, command: [sh, -ec, "echo fixing\nchown -R 1:1 /v\n"], volumeMounts: [{name: v, mountPath: /v}]}]}
  expect: [error directory-unwritable]
  says: [remove init container own]
- {<<: *needless, case: and so does a hook, spec: {}, container: {lifecycle: {postStart: {exec: {command: [chown, "1", /v]}}}}, says: [remove the command]}
