# Since 3.5.0 (also 3.4.5, 3.3.13), Argo CD skips `auth reconcile` under server-side apply, so a changed roleRef is refused.
# run: explain apply --actor system:serviceaccount:apps:deployer --applier argocd -f bindings-argocd-server-side.yaml --given bindings-argocd-server-side.given.yaml
# expect: role-ref-immutable
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: reader, namespace: apps, annotations: {argocd.argoproj.io/sync-options: ServerSideApply=true}}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: "new"}
subjects:
- {kind: ServiceAccount, name: app, namespace: apps}
