# An operator whose role may read its lease, but not make it.
# run: explain -f operator.yaml --error-file operator.log
# expect: request-forbidden
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: op, namespace: shop}
rules:
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  verbs: [get, update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: op, namespace: shop}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: op}
subjects:
- {kind: ServiceAccount, name: op, namespace: shop}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: op, namespace: shop}
spec:
  selector:
    matchLabels: {app: op}
  template:
    metadata:
      labels: {app: op}
    spec:
      serviceAccountName: op
      containers:
      - {name: op, image: example.com/op:1}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: op, namespace: shop}
