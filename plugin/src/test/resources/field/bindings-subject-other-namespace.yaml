# The objects went into default, but the binding names the account in another namespace.
# run: explain -f bindings-subject-other-namespace.yaml
# expect: binding-to-nobody
# holds: any(.findings[]; .id == "binding-to-nobody" and .severity != "info" and .object == "ClusterRoleBinding//botkube-clusterrolebinding" and (tostring | test("botkube-sa") and test("\\bdefault\\b")))
# fixable: yes
apiVersion: v1
kind: ServiceAccount
metadata: {name: botkube-sa, namespace: default}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: botkube-clusterrole}
rules:
- apiGroups: ['*']
  resources: ['*']
  verbs: [get, watch, list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: botkube-clusterrolebinding}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: botkube-clusterrole}
subjects:
- {kind: ServiceAccount, name: botkube-sa, namespace: botkube}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: botkube, namespace: default}
spec:
  selector:
    matchLabels: {app: botkube}
  template:
    metadata:
      labels: {app: botkube}
    spec:
      serviceAccountName: botkube-sa
      containers:
      - {name: botkube, image: 'infracloud/botkube:0.7'}
