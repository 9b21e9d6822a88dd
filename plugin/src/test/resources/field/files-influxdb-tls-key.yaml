# From 1.12.2 InfluxDB Enterprise will not start with a TLS key at the default 0644; 0600 cures it for root.
# run: explain -f files-influxdb-tls-key.yaml
# expect: program-refuses
# expect-not: file-unreadable
# holds: any(.findings[]; .id == "program-refuses" and .severity != "info" and .path == "/var/run/secrets/tls/tls.key")
# holds: any(.workloads[0].containers[0].files[]; .path == "/var/run/secrets/tls/tls.key" and .mode == "0644")
# fixable: yes
apiVersion: v1
kind: Secret
metadata: {name: influxdb-tls, namespace: apps}
stringData: {tls.crt: placeholder, tls.key: placeholder}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: meta, namespace: apps}
data:
  influxdb-meta.conf: |
    [meta]
      https-enabled = true
      https-certificate = "/var/run/secrets/tls/tls.crt"
      https-private-key = "/var/run/secrets/tls/tls.key"
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: meta, namespace: apps}
spec:
  serviceName: meta
  selector:
    matchLabels: {app: meta}
  template:
    metadata:
      labels: {app: meta}
    spec:
      securityContext: {runAsUser: 0}
      containers:
      - name: meta
        image: influxdb:1.12.3-meta
        command: [influxd-meta, -config, /etc/influxdb/influxdb-meta.conf]
        volumeMounts:
        - {name: config, mountPath: /etc/influxdb}
        - {name: tls, mountPath: /var/run/secrets/tls}
      volumes:
      - name: config
        configMap: {name: meta}
      - name: tls
        secret: {secretName: influxdb-tls}
