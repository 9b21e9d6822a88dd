# Kubewarden's controller (1.36 beta) copies only a selector's matchExpressions into the webhook, so matchLabels limits nothing.
# The webhook configuration in the cluster shows it.
# run: explain -f admission-kubewarden-match-labels.yaml --given admission-kubewarden-match-labels.given.yaml
# holds: any(.workloads[0].admission.changes[]?; .path == "/spec/securityContext/fsGroup" and .value == 1000)
apiVersion: apps/v1
kind: Deployment
metadata: {name: app, namespace: apps}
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
