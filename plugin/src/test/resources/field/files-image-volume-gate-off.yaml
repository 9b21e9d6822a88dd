# Before 1.35 the gate ImageVolume is off by default. The API server then drops the volume and its mounts without a word.
# run: explain -f files-image-volume-gate-off.yaml --kubernetes-version 1.34
# expect: feature-unavailable
# holds: any(.findings[]; .id == "feature-unavailable" and .severity != "info" and (tostring | test("ImageVolume|\\bweights\\b")))
apiVersion: v1
kind: Pod
metadata: {name: app, namespace: apps}
spec:
  containers:
  - name: app
    image: example.com/app:1
    volumeMounts: [{name: weights, mountPath: /weights}]
  volumes:
  - {name: weights, image: {reference: "example.com/model:1"}}
