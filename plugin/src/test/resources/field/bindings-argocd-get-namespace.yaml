# Argo CD gets the namespace before `auth reconcile`, and fails the sync if it may not.
# run: explain apply --actor system:serviceaccount:apps:deployer --applier argocd -f bindings-argocd-get-namespace.yaml --given bindings-argocd-get-namespace.given.yaml
# expect: verb-missing
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: reader, namespace: apps}
rules:
- {apiGroups: [""], resources: [configmaps], verbs: [get]}
