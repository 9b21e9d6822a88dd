# Leader election creates its lease with a POST, which has no name, so a rule with resourceNames never allows it.
# A PUT could create the lease, so only the error shows that the rule fails.
# run: explain -f bindings-lease-create-by-name.yaml --error-file bindings-lease-create-by-name.error.txt
# expect: request-forbidden
# holds: any(.findings[]; .id == "request-forbidden" and .severity != "info" and (tostring | test("leases") and test("resourceNames|kubean-controller")))
apiVersion: v1
kind: ServiceAccount
metadata: {name: kubean, namespace: apps}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: kubean, namespace: apps}
rules:
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  verbs: [get, create, update]
  resourceNames: [kubean-controller]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: kubean, namespace: apps}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: kubean}
subjects:
- {kind: ServiceAccount, name: kubean, namespace: apps}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: kubean, namespace: apps}
spec:
  selector:
    matchLabels: {app: kubean}
  template:
    metadata:
      labels: {app: kubean}
    spec:
      serviceAccountName: kubean
      containers:
      - {name: kubean, image: 'ghcr.io/kubean-io/kubean-operator:v0.17.3'}
