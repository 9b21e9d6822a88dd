# The habits of storage drivers and provisioners, as their makers ship them.
# A CSIDriver or PersistentVolume in the snapshot outranks these rows.
# docs/tables.md describes the columns.

- names: [ebs.csi.aws.com, kubernetes.io/aws-ebs]
  fsGroupPolicy: File
  fsType: ext4
  newRoot: "0755"
  source: kubernetes-sigs/aws-ebs-csi-driver charts/aws-ebs-csi-driver/templates/csidriver.yaml, values.yaml

- names: [pd.csi.storage.gke.io, kubernetes.io/gce-pd]
  fsType: ext4
  newRoot: "0755"
  source: kubernetes-sigs/gcp-compute-persistent-disk-csi-driver deploy/kubernetes/base/controller/controller.yaml, csidriver_info.yaml

- names: [disk.csi.azure.com, kubernetes.io/azure-disk]
  fsGroupPolicy: File
  fsType: ""
  newRoot: "0755"
  source: kubernetes-sigs/azuredisk-csi-driver deploy/csi-azuredisk-driver.yaml, deploy/v1.33.0/csi-azuredisk-controller.yaml

- names: [rbd.csi.ceph.com, "*.rbd.csi.ceph.com"]
  fsGroupPolicy: File
  fsType: ext4
  source: ceph/ceph-csi api/deploy/kubernetes/rbd/csidriver.yaml, deploy/rbd/kubernetes/csi-rbdplugin-provisioner.yaml

- names: [cephfs.csi.ceph.com, "*.cephfs.csi.ceph.com"]
  fsGroupPolicy: File
  source: ceph/ceph-csi deploy/cephfs/kubernetes/csidriver.yaml

- names: [driver.longhorn.io]
  fsType: ext4
  newRoot: "0755"
  sharedRoot: "0777"
  source: longhorn/longhorn-manager csi/deployment.go; longhorn/longhorn-share-manager pkg/server/share_manager.go

- names: [nfs.csi.k8s.io]
  fsGroupPolicy: File
  remote: true
  source: kubernetes-csi/csi-driver-nfs charts/v4.11.0/csi-driver-nfs/values.yaml, deploy/example/fsgroup/README.md

- names: [efs.csi.aws.com]
  fsType: ""
  remote: true
  source: kubernetes-sigs/aws-efs-csi-driver deploy/kubernetes/base/csidriver.yaml, controller-deployment.yaml

- names: [filestore.csi.storage.gke.io]
  fsGroupPolicy: File
  remote: true
  source: kubernetes-sigs/gcp-filestore-csi-driver deploy/kubernetes/overlays/stable-master

- names: [blob.csi.azure.com]
  kind: delegated
  source: kubernetes-sigs/blob-csi-driver pkg/blob/blob.go

- names: [csi.cert-manager.io]
  newRoot: "0550"
  fileMode: "0440"
  groupAttribute: csi.cert-manager.io/fs-group
  source: cert-manager/csi-lib storage/filesystem.go

- names: [s3.csi.aws.com]
  kind: delegated
  source: awslabs/mountpoint-s3-csi-driver pkg/driver/node/node.go

- names: [smb.csi.k8s.io]
  kind: smb
  source: kubernetes-csi/csi-driver-smb pkg/smb/nodeserver.go

- names: [file.csi.azure.com, kubernetes.io/azure-file]
  kind: delegated
  smbMode: "0777"
  source: kubernetes-sigs/azurefile-csi-driver pkg/azurefile/azurefile.go, azurefile_options.go

- names: [gcsfuse.csi.storage.gke.io]
  kind: delegated
  source: GoogleCloudPlatform/gcs-fuse-csi-driver pkg/csi_driver/gcs_fuse_driver.go

- names: [secrets-store.csi.k8s.io]
  fsType: ""
  fileMode: "0644"
  source: kubernetes-sigs/secrets-store-csi-driver pkg/secrets-store/nodeserver.go

- names: [rancher.io/local-path, "cluster.local/*local-path*"]
  kind: hostPath
  newRoot: "0777"
  source: rancher/local-path-provisioner deploy/local-path-storage.yaml, provisioner.go

- names: [k8s.io/minikube-hostpath]
  kind: hostPath
  newRoot: "0777"
  source: kubernetes/minikube pkg/storage/storage_provisioner.go

- names: ["*nfs-subdir-external-provisioner"]
  kind: nfs
  newRoot: "0777"
  source: kubernetes-sigs/nfs-subdir-external-provisioner cmd/nfs-subdir-external-provisioner/provisioner.go

- names: [openebs.io/local]
  kind: local
  newRoot: "0777"
  source: openebs/dynamic-localpv-provisioner provisioner_hostpath.go

- names: [ibm.io/ibmc-file]
  kind: nfs
  source: IBM Cloud Kubernetes Service documentation, on File Storage for Classic
