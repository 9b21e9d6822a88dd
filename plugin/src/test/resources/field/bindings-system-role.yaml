# Every cluster has system:volume-scheduler, and this actor holds its rules. Seen on 1.34.3.
# run: explain apply --actor system:serviceaccount:apps:deployer -f bindings-system-role.yaml --given bindings-system-role.given.yaml
# expect-not: role-not-found
# holds: all(.applies[]; .verdict == "allowed")
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: scheduler}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "system:volume-scheduler"}
subjects:
- {kind: ServiceAccount, name: scheduler, namespace: apps}
