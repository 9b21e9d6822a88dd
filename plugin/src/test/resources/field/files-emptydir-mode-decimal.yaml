# emptyDir.mode goes up to 01777, which is 1023. Without its leading 0, 1777 is too large.
# The field is alpha in 1.37, so the server either refuses it or drops it; both answers are right.
# run: explain -f files-emptydir-mode-decimal.yaml --kubernetes-version 1.37
# holds: any(.findings[]; (.id | IN("mode-invalid", "feature-unavailable")) and .severity != "info" and (tostring | test("1777|emptyDir")))
apiVersion: v1
kind: Pod
metadata: {name: app, namespace: apps}
spec:
  containers:
  - name: app
    image: example.com/app:1
    volumeMounts: [{name: tmp, mountPath: /tmp}]
  volumes:
  - {name: tmp, emptyDir: {mode: 1777}}
