# The kubelet makes the subPath directory as root, and NFS gets no fsGroup pass.
# run: explain -f files-subpath-on-nfs.yaml --given files-subpath-on-nfs.given.yaml
# expect: fsgroup-ignored
# holds: any(.findings[]; (.id | IN("fsgroup-ignored", "directory-unwritable")) and .severity != "info" and (.path // "" | startswith("/logs")) and (tostring | test("subPath")))
# holds: any(.workloads[0].containers[0].files[]; .path == "/logs" and .uid != 2000 and .gid != 3000)
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data, namespace: apps}
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests: {storage: 8Gi}
  volumeName: share
---
apiVersion: v1
kind: Pod
metadata: {name: app, namespace: apps}
spec:
  securityContext: {runAsUser: 2000, fsGroup: 3000}
  containers:
  - name: app
    image: busybox:1.32
    command: [sh, -c, date > /logs/out]
    volumeMounts:
    - {name: data, mountPath: /logs, subPath: logs/test}
  volumes:
  - name: data
    persistentVolumeClaim: {claimName: data}
