# Root with only CHOWN cannot enter the private directories that Grafana has made, so the second pod's recursive chown fails.
# The volume is a hostPath, so no fsGroup pass opens them.
# run: explain -f files-grafana-chown-drop-all.yaml --given files-grafana-chown-drop-all.given.yaml --error-file files-grafana-chown-drop-all.error.txt
# holds: any(.findings[]; .severity != "info" and .container == "init-chown-data" and (.path // "" | startswith("/var/lib/grafana")) and (tostring | test("DAC_READ_SEARCH|DAC_OVERRIDE")))
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data, namespace: apps}
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 8Gi}
  storageClassName: local-path
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: grafana, namespace: apps}
spec:
  selector:
    matchLabels: {app: grafana}
  template:
    metadata:
      labels: {app: grafana}
    spec:
      securityContext: {runAsUser: 472, runAsGroup: 472, fsGroup: 472, runAsNonRoot: true}
      initContainers:
      - name: init-chown-data
        image: docker.io/library/busybox:1.31.1
        command: [chown, -R, '472:472', /var/lib/grafana]
        securityContext:
          runAsUser: 0
          runAsNonRoot: false
          capabilities:
            drop: [ALL]
            add: [CHOWN]
        volumeMounts:
        - {name: data, mountPath: /var/lib/grafana}
      containers:
      - name: grafana
        image: docker.io/grafana/grafana:11.6.1
        securityContext:
          capabilities:
            drop: [ALL]
        volumeMounts:
        - {name: data, mountPath: /var/lib/grafana}
      volumes:
      - name: data
        persistentVolumeClaim: {claimName: data}
