# A namespace admin cannot create an all-wildcard Role.
# run: explain apply --actor tenant -f bindings-argocd-cluster-add.yaml --given bindings-argocd-cluster-add.given.yaml
# expect: escalation-refused
# holds: any(.applies[]; .object == "Role/apps/argocd-manager-role" and .verdict == "escalation-refused")
# holds: any(.applies[]; .object == "ServiceAccount/apps/argocd-manager" and .verdict == "allowed")
apiVersion: v1
kind: ServiceAccount
metadata: {name: argocd-manager, namespace: apps}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: argocd-manager-role, namespace: apps}
rules:
- apiGroups: ['*']
  resources: ['*']
  verbs: ['*']
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: argocd-manager-role-binding, namespace: apps}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: argocd-manager-role}
subjects:
- {kind: ServiceAccount, name: argocd-manager, namespace: apps}
