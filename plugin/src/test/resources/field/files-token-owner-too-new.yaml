# user on a token source is as unknown to 1.34 as user on an item.
# run: explain -f files-token-owner-too-new.yaml --kubernetes-version 1.34
# holds: any(.findings[]; (.id | IN("field-misplaced", "feature-unavailable")) and .severity != "info" and (tostring | test("\\buser\\b")))
# holds: all(.workloads[0].containers[0].files[]; .path != "/token/token" or .uid != 1000)
apiVersion: v1
kind: Pod
metadata: {name: app, namespace: apps}
spec:
  containers:
  - name: app
    image: example.com/app:1
    volumeMounts: [{name: token, mountPath: /token}]
  volumes:
  - name: token
    projected:
      sources: [{serviceAccountToken: {path: token, user: 1000}}]
