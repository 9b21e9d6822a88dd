# The key is optional: the script tests for a regular file, so the empty directory is harmless. A note at most.
# run: explain -f files-optional-subpath.yaml
# holds: [.findings[] | select(.severity != "info")] == []
apiVersion: v1
kind: ConfigMap
metadata: {name: shop, namespace: apps}
data: {shop.ini: "[shop]"}
---
apiVersion: v1
kind: Pod
metadata: {name: shop, namespace: apps}
spec:
  securityContext: {runAsUser: 1500, runAsGroup: 1500}
  containers:
  - name: shop
    image: example.com/shop:1
    command:
    - sh
    - -ec
    - |
      if [ -f /srv/local.py ]; then cp /srv/local.py /work/; fi
      exec shop --config /srv/shop.ini
    volumeMounts:
    - {name: conf, mountPath: /srv/shop.ini, subPath: shop.ini}
    - {name: conf, mountPath: /srv/local.py, subPath: local.py}
    - {name: work, mountPath: /work}
  volumes:
  - {name: conf, configMap: {name: shop}}
  - {name: work, emptyDir: {}}
