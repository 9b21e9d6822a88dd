# The installer may only read leases, and the chart's Role writes them.
# run: explain apply --actor system:serviceaccount:default:provider --applier helm@3 -f bindings-helm-grants-leases.yaml --given bindings-helm-grants-leases.given.yaml
# also-with: --error-file bindings-helm-grants-leases.error.txt
# expect: escalation-refused
# holds: any(.applies[]; .object == "Role/apps/leader-election" and .verdict == "escalation-refused" and ([.missing[].resources[]] | unique) == ["leases"] and ([.missing[].verbs[]] | unique) == ["create", "delete", "patch", "update"])
apiVersion: v1
kind: ServiceAccount
metadata: {name: grafana-operator, namespace: apps}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: leader-election, namespace: apps}
rules:
- apiGroups: ['']
  resources: [configmaps]
  verbs: [get, list, watch, create, update, patch, delete]
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  verbs: [get, list, watch, create, update, patch, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: leader-election, namespace: apps}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: leader-election}
subjects:
- {kind: ServiceAccount, name: grafana-operator, namespace: apps}
