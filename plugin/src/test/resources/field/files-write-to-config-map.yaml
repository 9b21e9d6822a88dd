# A program opens a ConfigMap file to append to it. The message does not say that it was a write.
# run: explain -f files-write-to-config-map.yaml --error-file files-write-to-config-map.error.txt
# holds: any(.findings[]; .severity != "info" and (.path // "" | startswith("/etc/app")) and (tostring | test("read-only")))
# holds: all(.findings[]; .message + .help | test("SELinux|AppArmor") | not)
apiVersion: v1
kind: ConfigMap
metadata: {name: app, namespace: shop}
data: {app.conf: x}
---
apiVersion: v1
kind: Pod
metadata: {name: app, namespace: shop}
spec:
  securityContext: {runAsUser: 1001, runAsGroup: 1001}
  containers:
  - name: app
    image: corp.example/app:1
    volumeMounts: [{name: c, mountPath: /etc/app}]
  volumes: [{name: c, configMap: {name: app}}]
