# The root helper's chown has run, yet PostgreSQL finds the wrong owner: the NFS server maps the ids. The owner must not be given as 1001.
# run: explain -f files-bitnami-postgres-nfs.yaml --given files-bitnami-postgres-nfs.given.yaml --error-file files-bitnami-postgres-nfs.error.txt
# holds: any(.findings[]; .severity != "info" and (.path // "" | startswith("/bitnami/postgresql")) and (tostring | test("[Ss]quash|\\bmap(s|ped|ping)\\b")))
# holds: [.workloads[0].containers[].files[] | select(.path | startswith("/bitnami/postgresql"))] | length > 0 and all(.uid != 1001)
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data, namespace: apps}
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 8Gi}
  storageClassName: nfs
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: pg, namespace: apps}
spec:
  serviceName: pg
  selector:
    matchLabels: {app: pg}
  template:
    metadata:
      labels: {app: pg}
    spec:
      securityContext: {fsGroup: 1001}
      initContainers:
      - name: init-chmod-data
        image: docker.io/bitnami/os-shell:12-debian-12-r35
        command: [sh, -ec, 'mkdir -p /bitnami/postgresql/data; chmod 700 /bitnami/postgresql/data; chown -R 1001:1001 /bitnami/postgresql']
        securityContext: {runAsUser: 0, runAsGroup: 0}
        volumeMounts:
        - {name: data, mountPath: /bitnami/postgresql}
      containers:
      - name: postgresql
        image: docker.io/bitnami/postgresql:17.2.0-debian-12-r10
        env:
        - {name: PGDATA, value: /bitnami/postgresql/data}
        securityContext:
          runAsUser: 1001
          runAsGroup: 1001
          capabilities:
            drop: [ALL]
        volumeMounts:
        - {name: data, mountPath: /bitnami/postgresql}
      volumes:
      - name: data
        persistentVolumeClaim: {claimName: data}
