# From 5.1 Grafana runs as 472, and a new Azure disk is root's.
# run: explain -f files-grafana-new-disk.yaml --given files-grafana-new-disk.given.yaml --images files-grafana-new-disk.images.json
# also-with: --error-file files-grafana-new-disk.error.txt
# expect: directory-unwritable
# expect-not: access-denied
# holds: any(.findings[]; .id == "directory-unwritable" and .severity != "info" and .volume == "data" and (.path // "" | startswith("/var/lib/grafana")) and (.help | test("fsGroup")))
# holds: .workloads[0].containers[0] | .uid == 472 and .gid == 472
# fixable: yes
# Image facts were read from grafana/grafana-docker, Dockerfile.
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data, namespace: apps}
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 8Gi}
  storageClassName: default
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: grafana, namespace: apps}
spec:
  selector:
    matchLabels: {app: grafana}
  template:
    metadata:
      labels: {app: grafana}
    spec:
      containers:
      - name: grafana
        image: docker.io/grafana/grafana:5.1.3
        volumeMounts:
        - {name: data, mountPath: /var/lib/grafana}
      volumes:
      - name: data
        persistentVolumeClaim: {claimName: data}
