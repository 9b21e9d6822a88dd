# Two resources are written in the singular, so their rules match nothing.
# run: explain -f bindings-singular-resources.yaml
# expect: dead-rule
# holds: any(.findings[]; .id == "dead-rule" and .severity != "info" and .object == "ClusterRole//modelservice-manager-role" and (tostring | test("serviceaccounts")))
# holds: any(.findings[]; .id == "dead-rule" and .severity != "info" and .object == "ClusterRole//modelservice-manager-role" and (tostring | test("rolebindings")))
# fixable: yes
apiVersion: v1
kind: ServiceAccount
metadata: {name: modelservice, namespace: apps}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: modelservice-manager-role}
rules:
- apiGroups: ['']
  resources: [configmaps, services]
  verbs: [get, list, watch, create, update, patch, delete]
- apiGroups: ['']
  resources: [serviceaccount]
  verbs: [get, list, watch, create, update, patch, delete]
- apiGroups: [rbac.authorization.k8s.io]
  resources: [rolebinding]
  verbs: [get, list, watch, create, update, patch, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: modelservice}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: modelservice-manager-role}
subjects:
- {kind: ServiceAccount, name: modelservice, namespace: apps}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: modelservice, namespace: apps}
spec:
  selector:
    matchLabels: {app: modelservice}
  template:
    metadata:
      labels: {app: modelservice}
    spec:
      serviceAccountName: modelservice
      containers:
      - {name: modelservice, image: 'ghcr.io/llm-d/llm-d-model-service:0.0.8'}
