# /var/run is a link to /run in Debian and Alpine. The token's mount point then has to be made inside the read-only Secret,
# the kubelet does not foresee that, and the container never starts. automountServiceAccountToken: false cures it.
# run: explain -f files-secret-at-run-secrets.yaml --images files-secret-at-run-secrets.images.json
# expect: mount-conflict
# holds: any(.findings[]; .id == "mount-conflict" and .severity != "info" and .container == "db" and (tostring | test("/run/secrets")))
# fixable: yes
# Image facts were read from docker-library/postgres, 17/bookworm/Dockerfile and docker-entrypoint.sh; the link /var/run is Debian's.
apiVersion: v1
kind: Secret
metadata: {name: db, namespace: apps}
stringData: {password: x}
---
apiVersion: v1
kind: Pod
metadata: {name: app, namespace: apps}
spec:
  containers:
  - name: db
    image: docker.io/library/postgres:17
    env: [{name: POSTGRES_PASSWORD_FILE, value: /run/secrets/password}]
    volumeMounts: [{name: db, mountPath: /run/secrets}]
  volumes:
  - {name: db, secret: {secretName: db}}
