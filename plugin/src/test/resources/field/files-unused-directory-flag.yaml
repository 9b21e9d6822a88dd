# Prometheus starts without its console directories; they are optional.
# run: explain -f files-unused-directory-flag.yaml
# holds: [.findings[] | select(.severity != "info")] == []
apiVersion: v1
kind: ConfigMap
metadata: {name: metrics, namespace: apps}
data: {main.yml: "global: {}"}
---
apiVersion: v1
kind: Pod
metadata: {name: metrics, namespace: apps}
spec:
  securityContext: {runAsUser: 65534, runAsGroup: 65534}
  containers:
  - name: prometheus
    image: prom/prometheus:v3.5.0
    args: [--config.file=/conf/main.yml, --web.console.templates=/conf/pages]
    volumeMounts: [{name: conf, mountPath: /conf}]
  volumes:
  - {name: conf, configMap: {name: metrics}}
