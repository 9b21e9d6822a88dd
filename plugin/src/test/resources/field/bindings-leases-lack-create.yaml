# The chart's role may read and update leases but not create the first one.
# run: explain -f bindings-leases-lack-create.yaml --error-file bindings-leases-lack-create.error.txt
# expect: request-forbidden
# holds: any(.findings[]; .id == "request-forbidden" and .severity != "info" and (tostring | test("coordination.k8s.io") and test("secrets-manager")))
apiVersion: v1
kind: ServiceAccount
metadata: {name: sops-operator, namespace: apps}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: secrets-manager}
rules:
- apiGroups: ['']
  resources: [secrets, configmaps]
  verbs: [get, list, watch, create, update, patch, delete]
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  verbs: [get, list, update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: sops-operator}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: secrets-manager}
subjects:
- {kind: ServiceAccount, name: sops-operator, namespace: apps}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: sops-operator, namespace: apps}
spec:
  selector:
    matchLabels: {app: sops-operator}
  template:
    metadata:
      labels: {app: sops-operator}
    spec:
      serviceAccountName: sops-operator
      containers:
      - {name: sops-operator, image: 'example.com/sops-secrets-operator:0.2.0'}
