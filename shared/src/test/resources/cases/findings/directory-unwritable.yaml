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
