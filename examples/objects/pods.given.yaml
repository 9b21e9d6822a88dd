apiVersion: v1
kind: Pod
metadata: {name: plain}
spec:
  containers: [{name: app, image: example.com/app:1}]
---
apiVersion: v1
kind: Pod
metadata: {name: sandboxed}
spec:
  runtimeClassName: gvisor
  containers: [{name: app, image: example.com/app:1}]
---
apiVersion: v1
kind: Pod
metadata: {name: private-key}
spec:
  containers: [{name: app, image: example.com/app:1, volumeMounts: [{name: key, mountPath: /etc/key}]}]
  volumes: [{name: key, secret: {secretName: key, defaultMode: 256}}]
