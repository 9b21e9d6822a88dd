# Installed from its chart, the local-path provisioner is named cluster.local/NAME. It makes a hostPath of mode 0777.
# run: explain -f files-local-path-chart.yaml
# expect-not: directory-unwritable
# holds: any(.workloads[0].containers[0].files[]; .path == "/data" and .writable)
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: local-path}
provisioner: cluster.local/local-path-provisioner
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data, namespace: apps}
spec:
  storageClassName: local-path
  accessModes: [ReadWriteOnce]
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
    volumeMounts: [{name: data, mountPath: /data}]
  volumes:
  - {name: data, persistentVolumeClaim: {claimName: data}}
