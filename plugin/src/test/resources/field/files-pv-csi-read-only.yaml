# The kubelet takes read-only from the pod's claim reference alone. A PersistentVolume's csi.readOnly reaches only the attacher,
# and this driver has none, so the mount is writable. (kubernetes pkg/volume/csi/csi_plugin.go)
# run: explain -f files-pv-csi-read-only.yaml
# expect-not: directory-unwritable
# holds: any(.workloads[0].containers[0].files[]; .path == "/data" and .gid == 1000 and .writable != false)
apiVersion: v1
kind: PersistentVolume
metadata: {name: vol}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteMany]
  csi: {driver: nfs.csi.k8s.io, volumeHandle: v1, readOnly: true, volumeAttributes: {server: nas.example.com, share: /export}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data, namespace: apps}
spec:
  volumeName: vol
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
    volumeMounts: [{name: data, mountPath: /data}]
  volumes:
  - {name: data, persistentVolumeClaim: {claimName: data}}
