# Redis runs as 1000 with no fsGroup, and its new disk is root's.
# run: explain -f files-redis-no-fsgroup.yaml
# also-with: --error-file files-redis-no-fsgroup.error.txt
# expect: directory-unwritable
# expect-not: access-denied
# holds: any(.findings[]; .id == "directory-unwritable" and .severity != "info" and .volume == "data" and (.path // "" | startswith("/data")) and (.help | test("fsGroup")))
# fixable: yes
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
metadata: {name: redis, namespace: apps}
spec:
  serviceName: redis
  selector:
    matchLabels: {app: redis}
  template:
    metadata:
      labels: {app: redis}
    spec:
      containers:
      - name: redis
        image: redis:7-alpine
        command: [redis-server, --dir /data]
        securityContext:
          runAsUser: 1000
          runAsNonRoot: true
          readOnlyRootFilesystem: true
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
        volumeMounts:
        - {name: data, mountPath: /data}
      volumes:
      - name: data
        persistentVolumeClaim: {claimName: data}
