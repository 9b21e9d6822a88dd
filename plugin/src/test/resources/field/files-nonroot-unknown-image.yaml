# runAsNonRoot with no runAsUser, on an image of unknown user. The first risk is that the kubelet refuses it (the real influxdb,
# nextcloud and fluent-bit images are root), and an fsGroup does not cure that. The answer must mention runAsNonRoot.
# run: explain -f files-nonroot-unknown-image.yaml
# holds: any(.findings[]; .id == "root-conflict") or any(.unknowns[]; .what | test("runAsNonRoot"))
apiVersion: v1
kind: Pod
metadata: {name: series, namespace: apps}
spec:
  containers:
  - name: db
    image: influxdb:2.7-alpine
    securityContext: {runAsNonRoot: true}
    volumeMounts: [{name: data, mountPath: /var/lib/influxdb2}]
  volumes:
  - {name: data, persistentVolumeClaim: {claimName: series}}
