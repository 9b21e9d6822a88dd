# IBM's file storage is NFS and ignores fsGroup; only root can write it until someone chowns it.
# run: explain -f files-elasticsearch-ibm-file.yaml --given files-elasticsearch-ibm-file.given.yaml
# also-with: --error-file files-elasticsearch-ibm-file.error.txt
# expect: fsgroup-ignored
# holds: any(.findings[]; .id == "fsgroup-ignored" and .severity != "info" and .volume == "data" and (.path // "" | startswith("/usr/share/elasticsearch/data")) and (tostring | test("\\bnfs\\b"; "i")))
# holds: any(.workloads[0].containers[0].files[]; .path == "/usr/share/elasticsearch/data" and .gid != 1000)
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data, namespace: apps}
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 8Gi}
  storageClassName: ibmc-file-bronze
  volumeName: share
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: es, namespace: apps}
spec:
  serviceName: es
  selector:
    matchLabels: {app: es}
  template:
    metadata:
      labels: {app: es}
    spec:
      securityContext: {fsGroup: 1000}
      containers:
      - name: elasticsearch
        image: docker.elastic.co/elasticsearch/elasticsearch:7.1.0
        securityContext:
          runAsUser: 1000
          runAsNonRoot: true
          capabilities:
            drop: [ALL]
        volumeMounts:
        - {name: data, mountPath: /usr/share/elasticsearch/data}
      volumes:
      - name: data
        persistentVolumeClaim: {claimName: data}
