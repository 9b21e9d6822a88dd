# A Role and its binding in one commit. Flux tries the binding before the Role is stored.
# run: explain apply -f new-role.yaml --given objects/deployer.given.yaml --actor deployer --applier flux
# expect: role-not-found
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: reader}
rules:
- {apiGroups: [""], resources: [pods], verbs: [get, list]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: reader}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: reader}
subjects:
- {kind: ServiceAccount, name: default}
