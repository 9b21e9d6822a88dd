# The script copies into /tmp, which is no mount, under -e and a read-only root. That is certain from the manifest alone.
# run: explain -f files-read-only-root.yaml
# expect: directory-unwritable
apiVersion: v1
kind: Pod
metadata: {name: safe, namespace: apps}
spec:
  containers:
  - name: safe
    image: example.com/safe:1
    command: [sh, -ec, "cp /conf/safe.hcl /tmp/safe.hcl; exec safe /tmp/safe.hcl"]
    securityContext: {runAsUser: 1500, runAsGroup: 1500, readOnlyRootFilesystem: true}
    volumeMounts: [{name: conf, mountPath: /conf}]
  volumes:
  - {name: conf, configMap: {name: safe, items: [{key: safe.hcl, path: safe.hcl}]}}
