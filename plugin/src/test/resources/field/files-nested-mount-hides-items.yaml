# For the inner mount the kubelet makes conf.d a real directory, and then never makes the link conf.d. The item is not there.
# run: explain -f files-nested-mount-hides-items.yaml
# holds: any(.findings[]; (.id | IN("source-missing", "mount-conflict")) and .severity != "info" and (tostring | test("a\\.conf")))
# holds: all(.workloads[0].containers[0].files[]; .path != "/etc/app/conf.d/a.conf" or .missing or .readable != true)
apiVersion: v1
kind: ConfigMap
metadata: {name: conf, namespace: apps}
data: {a.conf: x}
---
apiVersion: v1
kind: Secret
metadata: {name: tls, namespace: apps}
stringData: {tls.key: x}
---
apiVersion: v1
kind: Pod
metadata: {name: app, namespace: apps}
spec:
  containers:
  - name: app
    image: example.com/app:1
    command: [app, --config=/etc/app/conf.d/a.conf]
    volumeMounts:
    - {name: conf, mountPath: /etc/app}
    - {name: tls, mountPath: /etc/app/conf.d/tls}
  volumes:
  - {name: conf, configMap: {name: conf, items: [{key: a.conf, path: conf.d/a.conf}]}}
  - {name: tls, secret: {secretName: tls}}
