# Gatekeeper's Config excludes this namespace from every process, mutation included.
# run: explain -f admission-gatekeeper-config.yaml --given admission-gatekeeper-config.given.yaml
# holds: [.workloads[0].admission.changes[]?] == []
apiVersion: apps/v1
kind: Deployment
metadata: {name: app, namespace: kube-system}
spec:
  selector:
    matchLabels: {app: app}
  template:
    metadata:
      labels: {app: app}
    spec:
      containers:
      - name: app
        image: example.com/app:1
