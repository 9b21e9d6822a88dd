# One cause gives one finding, not a directory-unwritable and an fsgroup-ignored for each mount. /sys/fs/bpf is the kernel's, and
# is never a new 0755 directory. The fsGroup is there for the emptyDir.
# run: explain -f files-hostpath-said-twice.yaml
# holds: [.findings[] | select(.severity != "info")] | length <= 1
# holds: all(.findings[].conditions[]; test("/sys/fs/bpf") | not)
apiVersion: v1
kind: Pod
metadata: {name: agent, namespace: apps}
spec:
  securityContext: {fsGroup: 1500}
  initContainers:
  - name: tidy
    image: example.com/agent:1
    command: [sh, -c, 'test -z "$RESET" || agent reset']
    securityContext: {runAsUser: 1500, runAsGroup: 1500}
    volumeMounts: &mounts
    - {name: maps, mountPath: /sys/fs/bpf}
    - {name: state, mountPath: /run/agent}
    - {name: scratch, mountPath: /scratch}
  containers:
  - name: agent
    image: example.com/agent:1
    securityContext: {runAsUser: 0}
    volumeMounts: *mounts
  volumes:
  - {name: maps, hostPath: {path: /sys/fs/bpf, type: DirectoryOrCreate}}
  - {name: state, hostPath: {path: /run/agent, type: DirectoryOrCreate}}
  - {name: scratch, emptyDir: {}}
