# As root, the mysql entrypoint chowns the data directory that the server is told of, not only /var/lib/mysql, so the first pod works.
# The second starts as 999 and cannot.
# run: explain -f files-mysql-datadir-chowned.yaml --images files-mysql-datadir-chowned.images.json
# expect: directory-unwritable
# holds: all(.findings[]; .object != "Pod/apps/app" or .severity == "info")
# holds: any(.findings[]; .id == "directory-unwritable" and .severity != "info" and .object == "Pod/apps/unprivileged" and (.path // "" | startswith("/data")))
# Image facts were read from docker-library/mysql, 8.4/Dockerfile.oracle and docker-entrypoint.sh.
apiVersion: v1
kind: Pod
metadata: {name: app, namespace: apps}
spec:
  containers:
  - name: db
    image: docker.io/library/mysql:8.4
    args: [--datadir=/data]
    env: [{name: MYSQL_ROOT_PASSWORD, value: x}]
    volumeMounts: [{name: data, mountPath: /data}]
  volumes:
  - {name: data, hostPath: {path: /srv/mysql, type: DirectoryOrCreate}}
---
apiVersion: v1
kind: Pod
metadata: {name: unprivileged, namespace: apps}
spec:
  securityContext: {runAsUser: 999}
  containers:
  - name: db
    image: docker.io/library/mysql:8.4
    args: [--datadir=/data]
    env: [{name: MYSQL_ROOT_PASSWORD, value: x}]
    volumeMounts: [{name: data, mountPath: /data}]
  volumes:
  - {name: data, hostPath: {path: /srv/other, type: DirectoryOrCreate}}
