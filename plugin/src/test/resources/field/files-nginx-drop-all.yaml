# Started as root, nginx chowns its temporary directories to uid 101 and its workers become that user. With no capabilities it exits.
# run: explain -f files-nginx-drop-all.yaml --images files-nginx-drop-all.images.json
# holds: any(.findings[]; (.id | IN("root-conflict", "directory-unwritable")) and .severity != "info" and .container == "web" and (tostring | test("CHOWN|SETUID|SETGID")))
# Image facts were read from nginx/docker-nginx, Dockerfile-debian.template; the directories' modes are the usual ones.
apiVersion: v1
kind: Pod
metadata: {name: app, namespace: apps}
spec:
  containers:
  - name: web
    image: docker.io/library/nginx:1.29
    securityContext: {capabilities: {drop: [ALL], add: [NET_BIND_SERVICE]}}
