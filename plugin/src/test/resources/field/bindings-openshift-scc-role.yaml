# On OpenShift the role system:openshift:scc:anyuid exists, so the refusal is for the right that admin lacks.
# run: explain apply --actor system:serviceaccount:apps:deployer --openshift -f bindings-openshift-scc-role.yaml --given bindings-openshift-scc-role.given.yaml
# expect: escalation-refused
# expect-not: role-not-found
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: anyuid, namespace: apps}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "system:openshift:scc:anyuid"}
subjects:
- {kind: ServiceAccount, name: app, namespace: apps}
