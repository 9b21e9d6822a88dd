# By default a pod's user namespace maps ids 0 to 65535 only, so no process can be started as uid 100000.
# run: explain -f files-userns-uid-unmapped.yaml --kubernetes-version 1.36
# holds: any(.findings[]; .severity != "info" and (tostring | test("100000") and test("hostUsers|6553[56]")))
apiVersion: v1
kind: Pod
metadata: {name: app, namespace: apps}
spec:
  hostUsers: false
  securityContext: {runAsUser: 100000, runAsGroup: 100000}
  containers:
  - {name: app, image: "example.com/app:1"}
