# OpenShift runs no SCC admission in default, kube-system, kube-public, openshift, openshift-infra or openshift-node.
# run: explain -f admission-openshift-default-namespace.yaml --given admission-openshift-default-namespace.given.yaml
# expect-not: admission-refused
# holds: [.workloads[0].admission.changes[]?] == []
apiVersion: apps/v1
kind: Deployment
metadata: {name: app, namespace: default}
spec:
  selector:
    matchLabels: {app: app}
  template:
    metadata:
      labels: {app: app}
    spec:
      securityContext: {runAsUser: 999, fsGroup: 999}
      containers:
      - name: app
        image: example.com/app:1
