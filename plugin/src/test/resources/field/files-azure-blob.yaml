# The Azure Blob driver applies fsGroup itself, whatever its CSIDriver says. Only the plain NFS volume beside it ignores fsGroup.
# run: explain -f files-azure-blob.yaml
# expect: fsgroup-ignored
# holds: all(.findings[]; .volume != "data" or .severity == "info")
# holds: any(.workloads[0].containers[0].files[]; .path == "/data" and .writable != false)
# holds: any(.findings[]; .id == "fsgroup-ignored" and .severity != "info" and .volume == "share")
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: blob.csi.azure.com}
spec: {fsGroupPolicy: ReadWriteOnceWithFSType}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: blob}
provisioner: blob.csi.azure.com
parameters: {protocol: nfs}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data, namespace: apps}
spec:
  storageClassName: blob
  accessModes: [ReadWriteMany]
  resources: {requests: {storage: 1Gi}}
---
apiVersion: v1
kind: Pod
metadata: {name: app, namespace: apps}
spec:
  securityContext: {runAsUser: 1000, runAsGroup: 1000, fsGroup: 1000}
  containers:
  - name: app
    image: example.com/app:1
    volumeMounts: [{name: data, mountPath: /data}, {name: share, mountPath: /share}]
  volumes:
  - {name: data, persistentVolumeClaim: {claimName: data}}
  - {name: share, nfs: {server: nas.example.com, path: /export}}
