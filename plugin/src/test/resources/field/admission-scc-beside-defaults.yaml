# A chart's own SCC is added to OpenShift's; restricted-v2 still admits the other workloads.
# run: explain -f admission-scc-beside-defaults.yaml --given admission-scc-beside-defaults.given.yaml
# expect-not: admission-refused
# holds: .workloads[0].admission.allowed == true
apiVersion: security.openshift.io/v1
kind: SecurityContextConstraints
metadata: {name: agent}
runAsUser: {type: RunAsAny}
seLinuxContext: {type: RunAsAny}
fsGroup: {type: RunAsAny}
supplementalGroups: {type: RunAsAny}
users: ["system:serviceaccount:apps:agent"]
volumes: [projected, secret]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: apps}
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
      - name: app
        image: example.com/app:1
