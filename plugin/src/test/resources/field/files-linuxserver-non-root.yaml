# A linuxserver image must start as root and take PUID; under runAsUser its init cannot write /run.
# run: explain -f files-linuxserver-non-root.yaml --images files-linuxserver-non-root.images.json
# also-with: --error-file files-linuxserver-non-root.error.txt
# holds: any(.findings[]; .severity != "info" and .container == "unifi" and (.id == "root-conflict" or ((.id | IN("directory-unwritable", "program-refuses")) and (.path // "" | startswith("/run")))))
# Image facts were read from linuxserver/docker-baseimage-ubuntu, Dockerfile, and s6-overlay's preinit; the mode of /run is the usual one.
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: config, namespace: apps}
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 8Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: unifi, namespace: apps}
spec:
  selector:
    matchLabels: {app: unifi}
  template:
    metadata:
      labels: {app: unifi}
    spec:
      securityContext: {runAsUser: 1000, runAsGroup: 1000, fsGroup: 1000}
      containers:
      - name: unifi
        image: lscr.io/linuxserver/unifi-network-application:8.1.127
        securityContext: {allowPrivilegeEscalation: false}
        volumeMounts:
        - {name: config, mountPath: /config}
      volumes:
      - name: config
        persistentVolumeClaim: {claimName: config}
