# With force, Flux deletes and re-creates a binding whose roleRef changes.
# run: explain apply --actor system:serviceaccount:apps:deployer --applier flux -f bindings-flux-force.yaml --given bindings-flux-force.given.yaml
# expect-not: role-ref-immutable
# holds: all(.applies[]; .verdict == "allowed")
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: reader, namespace: apps, annotations: {kustomize.toolkit.fluxcd.io/force: enabled}}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: "new"}
subjects:
- {kind: ServiceAccount, name: app, namespace: apps}
