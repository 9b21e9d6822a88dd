# A root chown container and a privileged sysctl container are refused; both can go, since the SCC's fsGroup and the node's tuning do their work.
# run: explain -f admission-root-init-openshift.yaml --given admission-root-init-openshift.given.yaml
# also-with: --error-file admission-root-init-openshift.error.txt
# expect: admission-refused
# holds: .workloads[0].admission.allowed == false
# holds: any(.findings[]; .id == "admission-refused" and .severity == "error" and (tostring | test("restricted-v2") and test("runAsUser") and test("privileged"; "i")))
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data, namespace: apps}
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 8Gi}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: memgraph, namespace: apps}
spec:
  serviceName: memgraph
  selector:
    matchLabels: {app: memgraph}
  template:
    metadata:
      labels: {app: memgraph}
    spec:
      initContainers:
      - name: init-volume-mounts
        image: memgraph/memgraph:3.0.0
        command: [/bin/sh, -c, 'find /var/lib/memgraph -name lost+found -prune -o -exec chown 101:103 {} +']
        securityContext:
          runAsUser: 0
          readOnlyRootFilesystem: true
          capabilities:
            drop: [ALL]
            add: [CHOWN]
        volumeMounts:
        - {name: data, mountPath: /var/lib/memgraph}
      - name: init-sysctl
        image: library/busybox:latest
        command: [sh, -c, sysctl -w vm.max_map_count=262144]
        securityContext: {privileged: true, runAsUser: 0}
      containers:
      - name: memgraph
        image: memgraph/memgraph:3.0.0
        volumeMounts:
        - {name: data, mountPath: /var/lib/memgraph}
      volumes:
      - name: data
        persistentVolumeClaim: {claimName: data}
