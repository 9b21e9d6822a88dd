# Longhorn's share manager makes the root of a ReadWriteMany volume 0777, so any uid can write it.
# The ReadWriteOnce volume of the same class is a new disk, and root's.
# run: explain -f files-longhorn-shared.yaml
# expect: directory-unwritable
# holds: all(.findings[]; .volume != "data" or .severity == "info")
# holds: any(.workloads[0].containers[0].files[]; .path == "/data" and .writable != false)
# holds: any(.findings[]; .id == "directory-unwritable" and .severity != "info" and .volume == "disk")
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: longhorn}
provisioner: driver.longhorn.io
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data, namespace: apps}
spec:
  storageClassName: longhorn
  accessModes: [ReadWriteMany]
  resources: {requests: {storage: 1Gi}}
---
apiVersion: v1
kind: Pod
metadata: {name: app, namespace: apps}
spec:
  securityContext: {runAsUser: 1000, runAsGroup: 1000}
  containers:
  - name: app
    image: example.com/app:1
    volumeMounts: [{name: data, mountPath: /data}, {name: disk, mountPath: /disk}]
  volumes:
  - {name: data, persistentVolumeClaim: {claimName: data}}
  - {name: disk, persistentVolumeClaim: {claimName: disk}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: disk, namespace: apps}
spec:
  storageClassName: longhorn
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 1Gi}}
