# From 18 on, the postgres image exits on first start if /var/lib/postgresql/data is a mount and PGDATA is not set.
# The cure is to mount at /var/lib/postgresql. (docker-library/postgres docker-entrypoint.sh)
# run: explain -f files-postgres18-old-mount.yaml --images files-postgres18-old-mount.images.json
# holds: any(.findings[]; (.id | IN("program-refuses", "data-not-persisted")) and .severity != "info" and .container == "db" and (tostring | test("/var/lib/postgresql/data")))
# fixable: yes
# Image facts were read from docker-library/postgres, 18/bookworm/Dockerfile and docker-entrypoint.sh.
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data, namespace: apps}
spec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 1Gi}}
---
apiVersion: v1
kind: Pod
metadata: {name: app, namespace: apps}
spec:
  containers:
  - name: db
    image: docker.io/library/postgres:18
    env: [{name: POSTGRES_PASSWORD, value: x}]
    volumeMounts: [{name: data, mountPath: /var/lib/postgresql/data}]
  volumes:
  - {name: data, persistentVolumeClaim: {claimName: data}}
