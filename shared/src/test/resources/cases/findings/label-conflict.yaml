- &shared
  case: two levels on one claim
  security: {seLinuxOptions: {level: "s0:c1,c2"}}
  volume: &claim {persistentVolumeClaim: {claimName: data}}
  given:
  - &other
    kind: Pod
    metadata: {name: other}
    spec: &spec
      securityContext: {seLinuxOptions: {level: "s0:c3,c4"}}
      containers: [{name: c, image: x, volumeMounts: [{name: v, mountPath: /v, subPath: theirs}]}]
      volumes: [{<<: *claim, name: v}]
  expect: [warning label-conflict]
- {<<: *shared, case: one level in another order, security: {seLinuxOptions: {level: "s0:c4,c3"}}, expect: []}
- &apart {<<: *shared, case: subPaths are relabelled apart, mount: {subPath: ours}, expect: []}
- <<: *apart
  case: but from 1.37 the volume has one label
  version: "1.37"
  given:
  - *other
  - {kind: PersistentVolumeClaim, metadata: {name: data}, spec: {storageClassName: c, accessModes: [ReadWriteOnce]}}
  - {kind: StorageClass, metadata: {name: c}, provisioner: ebs.csi.aws.com}
  - {kind: CSIDriver, metadata: {name: ebs.csi.aws.com}, spec: {seLinuxMount: true}}
  expect: [warning label-conflict]
  says: [one node]
- {<<: *shared, case: a hostPath is never relabelled, volume: {hostPath: {path: /data}}}
