- &claim
  case: a claim of unknown class is assumed to get the pass
  security: {runAsUser: 1, runAsGroup: 1, fsGroup: 2}
  volume: {persistentVolumeClaim: {claimName: c}}
  files: {/v: "???? ?:2 rw", /v/*: "???? ?:2 rw"}
- <<: *claim
  case: OnRootMismatch promises nothing of the files
  security: {runAsUser: 1, runAsGroup: 1, fsGroup: 2, fsGroupChangePolicy: OnRootMismatch}
  files: {/v: "???? ?:2 rw", /v/*: "???? ?:? ??"}
- <<: *claim
  case: a local volume, whose annotation adds a group
  given:
  - &bound {kind: PersistentVolumeClaim, metadata: {name: c}, spec: {volumeName: pv, storageClassName: fast}}
  - {kind: PersistentVolume, metadata: {name: pv, annotations: {pv.beta.kubernetes.io/gid: "9"}}, spec: {local: {path: /d}}}
  identity: ["1:1 [1, 2, 9]"]
- &unknown
  <<: *claim
  case: a forbidden volume is not guessed at
  given: [*bound]
  forbidden: [pv/pv]
  files: {/v: "???? ?:? ??"}
  unknown: [PersistentVolume, Pod]
- <<: *unknown
  case: nor is a forbidden driver
  given:
  - *bound
  - &shared {kind: PersistentVolume, metadata: {name: pv}, spec: {accessModes: [ReadWriteMany], csi: {driver: d.example.com, fsType: nfs}}}
  forbidden: [csidriver/d.example.com]
  unknown: [CSIDriver, Pod]
- &ignored
  <<: *claim
  case: the default policy skips a shared volume
  given: [*bound, *shared]
  absent: [csidriver/d.example.com]
  files: {/v: "???? ?:? ??"}
  expect: [warning fsgroup-ignored]
- {<<: *claim, case: policy File does not, given: [*bound, *shared, {kind: CSIDriver, metadata: {name: d.example.com}, spec: {fsGroupPolicy: File}}]}
- {<<: *ignored, case: policy None, given: [*bound, *shared, {kind: CSIDriver, metadata: {name: d.example.com}, spec: {fsGroupPolicy: None}}]}
- &once
  <<: *claim
  case: ReadWriteOncePod gets the pass
  given:
  - *bound
  - {kind: PersistentVolume, metadata: {name: pv}, spec: {accessModes: [ReadWriteOncePod], csi: {driver: d.example.com, fsType: ext4}}}
- {<<: *once, case: but not in 1.31, version: "1.31", files: {/v: "???? ?:? ??"}, expect: [warning directory-unwritable, info fsgroup-ignored]}
- <<: *ignored
  case: a volume reserved for the claim
  given:
  - &unbound {kind: PersistentVolumeClaim, metadata: {name: c}, spec: {accessModes: [ReadWriteOnce]}}
  - {kind: PersistentVolume, metadata: {name: pv}, spec: {claimRef: {namespace: default, name: c}, nfs: {server: s, path: /}}}
- <<: *ignored
  case: the default class, whose driver is known to set no fsType
  given:
  - *unbound
  - {kind: StorageClass, metadata: &default {name: d, annotations: {storageclass.kubernetes.io/is-default-class: "true"}}, provisioner: efs.csi.aws.com}
- {<<: *claim, case: a block driver, given: [*unbound, {kind: StorageClass, metadata: *default, provisioner: ebs.csi.aws.com}]}
- <<: *claim
  case: a provisioner of open directories needs no fsGroup
  given: [*unbound, {kind: StorageClass, metadata: *default, provisioner: rancher.io/local-path}]
  files: {/v: "0777 0:0 rw"}
- <<: *claim
  case: a driver that applies fsGroup in its own way
  given: [*unbound, {kind: StorageClass, metadata: *default, provisioner: file.csi.azure.com, parameters: {protocol: nfs}}]
  files: {/v: "???? ?:? ??"}
- <<: *claim
  case: Azure Files, once an option shows that it is SMB
  given: [*unbound, {kind: StorageClass, metadata: *default, provisioner: file.csi.azure.com, mountOptions: [dir_mode=0750]}]
  files: {/v: "0750 0:2 r-", /v/*: "0777 0:2 rw"}
  expect: [warning directory-unwritable]
- <<: *claim
  case: with noperm the server decides
  given: [*unbound, {kind: StorageClass, metadata: *default, provisioner: smb.csi.k8s.io, mountOptions: [dir_mode=0700, gid=5, noperm]}]
  files: {/v: "???? ?:? ??"}
- <<: *claim
  case: SMB turns fsGroup into mount options
  given: [*unbound, {kind: StorageClass, metadata: *default, provisioner: smb.csi.k8s.io, mountOptions: [dir_mode=0700]}]
  files: {/v: "0770 0:2 rw", /v/*: "0774 0:2 rw"}
- <<: *claim
  case: unless they name a group already
  given: [*unbound, {kind: StorageClass, metadata: *default, provisioner: smb.csi.k8s.io, mountOptions: ["uid=5,gid=5", dir_mode=0755]}]
  files: {/v: "0755 5:5 r-"}
  expect: [warning directory-unwritable, info fsgroup-ignored]
- {<<: *claim, case: a generic ephemeral volume is like a claim, volume: {ephemeral: {volumeClaimTemplate: {spec: {}}}}}
- <<: *claim
  case: the secrets store driver
  volume: {csi: {driver: secrets-store.csi.k8s.io, readOnly: true}}
  files: {/v/*: "0644 0:0 ?-"}
