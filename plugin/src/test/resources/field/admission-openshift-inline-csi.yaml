# OpenShift's CSIInlineVolumeSecurity takes a driver with no csi-ephemeral-volume-profile label as privileged,
# and a namespace with no enforce label as restricted.
# run: explain -f admission-openshift-inline-csi.yaml --given admission-openshift-inline-csi.given.yaml
# expect: admission-refused
apiVersion: apps/v1
kind: Deployment
metadata: {name: app, namespace: apps}
spec:
  selector:
    matchLabels: {app: app}
  template:
    metadata:
      labels: {app: app}
    spec:
      volumes:
      - name: vault
        csi: {driver: secrets-store.csi.k8s.io, readOnly: true, volumeAttributes: {secretProviderClass: vault}}
      containers:
      - name: app
        image: example.com/app:1
        volumeMounts: [{name: vault, mountPath: /vault, readOnly: true}]
