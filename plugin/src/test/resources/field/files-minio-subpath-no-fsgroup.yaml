# MinIO was moved to uid 1000 with no fsGroup, and its Longhorn volume is root's.
# run: explain -f files-minio-subpath-no-fsgroup.yaml --given files-minio-subpath-no-fsgroup.given.yaml
# also-with: --error-file files-minio-subpath-no-fsgroup.error.txt
# expect: directory-unwritable
# holds: any(.findings[]; .id == "directory-unwritable" and .severity != "info" and .volume == "data" and (.path // "" | startswith("/data")) and (.help | test("fsGroup")))
# fixable: yes
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data, namespace: apps}
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 8Gi}
  storageClassName: longhorn
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: minio, namespace: apps}
spec:
  selector:
    matchLabels: {app: minio}
  template:
    metadata:
      labels: {app: minio}
    spec:
      containers:
      - name: minio
        image: gcr.io/ml-pipeline/minio:RELEASE.2019-08-14T20-37-41Z-license-compliance
        args: [server, /data]
        securityContext:
          runAsUser: 1000
          runAsGroup: 0
          runAsNonRoot: true
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
        volumeMounts:
        - {name: data, mountPath: /data, subPath: minio}
      volumes:
      - name: data
        persistentVolumeClaim: {claimName: data}
