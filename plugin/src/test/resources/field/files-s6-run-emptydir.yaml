# s6-overlay wants /run to be the process's own, and an emptyDir is root's and world-writable; its opt-out variable cures it.
# run: explain -f files-s6-run-emptydir.yaml --images files-s6-run-emptydir.images.json
# also-with: --error-file files-s6-run-emptydir.error.txt
# expect: program-refuses
# expect-not: directory-unwritable
# holds: any(.findings[]; .id == "program-refuses" and .severity != "info" and .path == "/run")
# holds: any(.workloads[0].containers[0].files[]; .path == "/run" and .uid == 0 and .writable)
# fixable: yes
# Image facts were read from just-containers/s6-overlay, libexec/preinit, and the report's error; not from this image's Dockerfile.
apiVersion: apps/v1
kind: Deployment
metadata: {name: home-assistant, namespace: apps}
spec:
  selector:
    matchLabels: {app: home-assistant}
  template:
    metadata:
      labels: {app: home-assistant}
    spec:
      securityContext:
        runAsUser: 1000
        runAsGroup: 1000
        fsGroup: 1000
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
      - name: home-assistant
        image: ghcr.io/home-assistant/home-assistant:2026.6.0
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
        volumeMounts:
        - {name: run, mountPath: /run}
      volumes:
      - name: run
        emptyDir: {sizeLimit: 500Mi}
