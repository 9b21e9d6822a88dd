# This image's directories belong to uid 101 with no group write, so it exits under the namespace's uid. The cure that keeps it
# running is SCC nonroot-v2 (`grant --for scc`), which the help must name beside "remove runAsUser".
# run: explain --openshift -f files-openshift-image-needs-its-user.yaml
# expect: admission-refused
# holds: .findings[0].help | test("nonroot-v2|secperm grant")
apiVersion: apps/v1
kind: Deployment
metadata: {name: edge, namespace: apps}
spec:
  selector: {matchLabels: {app: edge}}
  template:
    metadata: {labels: {app: edge}}
    spec:
      containers:
      - name: edge
        image: registry.k8s.io/ingress-nginx/controller:v1.15.1
        securityContext: {runAsUser: 101, runAsGroup: 82, capabilities: {drop: [ALL], add: [NET_BIND_SERVICE]}}
