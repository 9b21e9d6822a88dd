# Python finds nowhere to write under a read-only root.
# run: explain -f files-no-temporary-directory.yaml --error-file files-no-temporary-directory.error.txt
# expect: directory-unwritable
# holds: any(.findings[]; .path == "/tmp" and (.help | test("emptyDir")))
apiVersion: v1
kind: Pod
metadata: {name: app, namespace: shop}
spec:
  containers:
  - name: app
    image: corp.example/app:1
    securityContext: {runAsUser: 1001, readOnlyRootFilesystem: true}
