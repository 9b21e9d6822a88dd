# postgres:17 declares VOLUME /var/lib/postgresql/data. containerd mounts a directory of its own there, on top of the claim,
# so the data is lost with the container. CRI-O does not do this.
# run: explain -f files-image-volume-hides-claim.yaml --images files-image-volume-hides-claim.images.json
# expect: data-not-persisted
# expect-not: directory-unwritable
# holds: any(.findings[]; .id == "data-not-persisted" and .severity != "info" and .container == "db" and (tostring | test("/var/lib/postgresql/data")))
# fixable: yes
# Image facts were read from docker-library/postgres, 17/bookworm/Dockerfile and docker-entrypoint.sh.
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
  securityContext: {runAsUser: 999, runAsGroup: 999, fsGroup: 999}
  containers:
  - name: db
    image: docker.io/library/postgres:17
    env: [{name: POSTGRES_PASSWORD, value: x}]
    volumeMounts: [{name: data, mountPath: /var/lib/postgresql}]
  volumes:
  - {name: data, persistentVolumeClaim: {claimName: data}}
