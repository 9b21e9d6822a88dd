# The kubelet refuses to create a container whose subPathExpr names a variable that the container does not have.
# run: explain -f files-subpathexpr-undefined.yaml
# holds: any(.findings[]; .severity == "error" and (tostring | test("POD_NAME")))
apiVersion: v1
kind: Pod
metadata: {name: app, namespace: apps}
spec:
  containers:
  - name: app
    image: example.com/app:1
    volumeMounts: [{name: logs, mountPath: /logs, subPathExpr: $(POD_NAME)}]
  volumes:
  - {name: logs, emptyDir: {}}
