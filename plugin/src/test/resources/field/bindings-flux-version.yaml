# Flux 2.6 has kustomize-controller 1.6, which dry-runs a ClusterRole and its binding in one stage. Flux 2.7 has 1.7.
# run: explain apply --actor system:serviceaccount:apps:deployer --applier flux@2.6 -f bindings-flux-version.yaml --given bindings-flux-version.given.yaml
# expect: role-not-found
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: reader}
rules:
- {apiGroups: [""], resources: [configmaps], verbs: [get]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: reader}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "reader"}
subjects:
- {kind: ServiceAccount, name: app, namespace: apps}
