# An init container joins the configuration with cat. The key file that it names is still 0440, and mongod refuses it.
# run: explain -f files-config-joined-by-init.yaml
# expect: program-refuses
apiVersion: v1
kind: ConfigMap
metadata: {name: parts, namespace: apps}
data:
  auth.conf: |
    security:
      keyFile: /member/shared
---
apiVersion: v1
kind: Pod
metadata: {name: docs, namespace: apps}
spec:
  securityContext: {runAsUser: 999, runAsGroup: 999, fsGroup: 999}
  initContainers:
  - name: join
    image: mongo:8.0
    command: [sh, -c, "cat /parts/* > /joined/all.conf"]
    volumeMounts: [{name: parts, mountPath: /parts}, {name: joined, mountPath: /joined}]
  containers:
  - name: mongod
    image: mongo:8.0
    args: [--config, /joined/all.conf]
    volumeMounts: [{name: joined, mountPath: /joined}, {name: member, mountPath: /member}]
  volumes:
  - {name: parts, configMap: {name: parts}}
  - {name: joined, emptyDir: {}}
  - {name: member, secret: {secretName: member, defaultMode: 0400}}
