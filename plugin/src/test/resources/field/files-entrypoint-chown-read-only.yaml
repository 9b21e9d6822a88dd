# Started as root, the mongo image chowns all of /data/configdb and stops if that fails, as it does on a ConfigMap.
# run: explain -f files-entrypoint-chown-read-only.yaml --images files-entrypoint-chown-read-only.images.json
# expect: directory-unwritable
# holds: any(.findings[]; .id == "directory-unwritable" and .severity != "info" and (.path // "" | startswith("/data/configdb")))
# fixable: yes
# Image facts were read from docker-library/mongo, its Dockerfile and docker-entrypoint.sh.
apiVersion: v1
kind: ConfigMap
metadata: {name: mongo, namespace: apps}
data: {mongod.conf: "net: {port: 27017}"}
---
apiVersion: v1
kind: Pod
metadata: {name: app, namespace: apps}
spec:
  containers:
  - name: db
    image: docker.io/library/mongo:8.0
    args: [--config, /data/configdb/mongod.conf]
    volumeMounts: [{name: conf, mountPath: /data/configdb}]
  volumes:
  - {name: conf, configMap: {name: mongo}}
