# An image built on nginx runs as uid 1000. Its cache directory is root's, and so is that of its pid file; emptyDirs there cure it.
# run: explain -f files-nginx-cache-non-root.yaml --images files-nginx-cache-non-root.images.json
# also-with: --error-file files-nginx-cache-non-root.error.txt
# expect: directory-unwritable
# holds: any(.findings[]; .id == "directory-unwritable" and .severity != "info" and .container == "ui" and (.path // "" | startswith("/var/cache/nginx")))
# fixable: yes
# Image facts were read from reportportal/service-ui, Dockerfile and nginx.conf at 5.7.3; the directories' modes are the usual ones.
apiVersion: apps/v1
kind: Deployment
metadata: {name: ui, namespace: apps}
spec:
  selector:
    matchLabels: {app: ui}
  template:
    metadata:
      labels: {app: ui}
    spec:
      securityContext: {runAsUser: 1000}
      containers:
      - {name: ui, image: 'docker.io/reportportal/service-ui:5.7.3'}
