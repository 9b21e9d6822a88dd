# A ModifySet for the mesh sidecar also matches a pod that gets no sidecar, and makes a container with no image.
# run: explain -f admission-gatekeeper-stray-sidecar.yaml --given admission-gatekeeper-stray-sidecar.given.yaml
# holds: any(.workloads[0].admission.changes[]; .path == "/spec/containers/1/name" and .by == "ModifySet//proxy-env")
# holds: any(.findings[]; (.id | IN("mutation-unsafe", "admission-refused")) and .severity != "info" and (tostring | test("proxy-env") and test("istio-proxy")))
apiVersion: v1
kind: Pod
metadata: {name: app, namespace: apps}
spec:
  containers:
  - {name: app, image: 'example.com/app:1'}
