# The modes let root write, yet it is denied. On an SELinux node a hostPath is never relabelled.
# run: explain -f files-selinux-hostpath.yaml --error-file files-selinux-hostpath.error.txt
# expect-not: directory-unwritable
# holds: any(.findings[]; (.id | IN("label-conflict", "access-denied")) and .severity != "info" and (.path // "" | startswith("/opt/local-path-provisioner")) and (tostring | test("SELinux")))
# holds: any(.workloads[0].containers[0].files[]; .path == "/opt/local-path-provisioner" and .uid == 0)
apiVersion: v1
kind: Pod
metadata: {name: helper, namespace: apps}
spec:
  securityContext: {runAsUser: 0}
  containers:
  - name: helper
    image: busybox:1.35
    command: [sh, -c, mkdir -p /opt/local-path-provisioner/pvc-1]
    volumeMounts:
    - {name: data, mountPath: /opt/local-path-provisioner}
  volumes:
  - name: data
    hostPath: {path: /opt/local-path-provisioner, type: DirectoryOrCreate}
