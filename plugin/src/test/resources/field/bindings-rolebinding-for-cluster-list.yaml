# A RoleBinding ties the ClusterRole to one namespace, and the operator lists across all of them.
# run: explain -f bindings-rolebinding-for-cluster-list.yaml --error-file bindings-rolebinding-for-cluster-list.error.txt
# expect: request-forbidden
# holds: any(.findings[]; .id == "request-forbidden" and .severity != "info" and (tostring | test("services") and test("minio-operator-binding") and test("ClusterRoleBinding")))
apiVersion: v1
kind: ServiceAccount
metadata: {name: minio-operator, namespace: apps}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: minio-operator-role}
rules:
- apiGroups: ['']
  resources: [services, pods, secrets]
  verbs: [get, list, watch, create, update, patch, delete]
- apiGroups: [apps]
  resources: [deployments, statefulsets]
  verbs: [get, list, watch, create, update, patch, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: minio-operator-binding, namespace: apps}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: minio-operator-role}
subjects:
- {kind: ServiceAccount, name: minio-operator, namespace: apps}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: minio-operator, namespace: apps}
spec:
  selector:
    matchLabels: {app: minio-operator}
  template:
    metadata:
      labels: {app: minio-operator}
    spec:
      serviceAccountName: minio-operator
      containers:
      - {name: minio-operator, image: 'minio/k8s-operator:v3.0.28'}
