# The image's entrypoint lacks the execute bit. An emptyDir would only hide it.
# run: explain -f files-entrypoint-not-executable.yaml --images files-entrypoint-not-executable.images.json
# expect: not-executable
# holds: any(.findings[]; .path == "/app/start.sh" and (.help | test("chmod")))
apiVersion: v1
kind: Pod
metadata: {name: app, namespace: shop}
spec:
  containers:
  - name: app
    image: corp.example/app:1
