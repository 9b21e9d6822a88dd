# cert-manager's driver makes its directory 0550 and its files 0440, root:root unless it is given a group.
# The attribute csi.cert-manager.io/fs-group does that, and in current releases so does fsGroup.
# run: explain -f files-cert-manager-csi.yaml
# expect: file-unreadable
# holds: any(.findings[]; .id == "file-unreadable" and .severity != "info" and (.path // "" | startswith("/tls")) and (.help | test("fsGroup|fs-group")))
# fixable: yes
apiVersion: v1
kind: Pod
metadata: {name: app, namespace: apps}
spec:
  securityContext: {runAsUser: 1000, runAsGroup: 1000}
  containers:
  - name: app
    image: example.com/app:1
    args: [--tls-key=/tls/tls.key]
    volumeMounts: [{name: tls, mountPath: /tls}]
  volumes:
  - name: tls
    csi:
      driver: csi.cert-manager.io
      readOnly: true
      volumeAttributes: {csi.cert-manager.io/issuer-name: ca}
