# The pod is refused for its root init container. Once that goes, the SCC supplies a uid and an fsGroup, so a warning that the
# main container cannot write its claim is about a pod that never exists.
# run: explain --openshift -f files-openshift-refused-follow-on.yaml
# expect: admission-refused
# expect-not: directory-unwritable
apiVersion: apps/v1
kind: Deployment
metadata: {name: index, namespace: apps}
spec:
  selector: {matchLabels: {app: index}}
  template:
    metadata: {labels: {app: index}}
    spec:
      initContainers:
      - {name: tune, image: "busybox:1.37", command: [sysctl, -w, vm.swappiness=1], securityContext: {privileged: true, runAsUser: 0}}
      containers:
      - name: index
        image: example.com/index:1
        securityContext: {runAsNonRoot: true}
        volumeMounts: [{name: data, mountPath: /data}]
      volumes:
      - {name: data, persistentVolumeClaim: {claimName: index}}
