# nginx serves files from workers that run as 101:101, so a root-only file under its document root gives 403.
# run: explain -f files-nginx-worker-reads.yaml --images files-nginx-worker-reads.images.json
# expect: file-unreadable
# holds: any(.findings[]; .id == "file-unreadable" and .severity != "info" and (.path // "" | startswith("/usr/share/nginx/html")) and (tostring | test("\\b101\\b|\\buser nginx\\b|\\bnginx user\\b")))
# fixable: yes
# Image facts were read from nginx/docker-nginx, Dockerfile-debian.template; the directories' modes are the usual ones.
apiVersion: v1
kind: ConfigMap
metadata: {name: site, namespace: apps}
data: {index.html: hello}
---
apiVersion: v1
kind: Pod
metadata: {name: app, namespace: apps}
spec:
  containers:
  - name: web
    image: docker.io/library/nginx:1.29
    volumeMounts: [{name: site, mountPath: /usr/share/nginx/html}]
  volumes:
  - {name: site, configMap: {name: site, defaultMode: 0400}}
