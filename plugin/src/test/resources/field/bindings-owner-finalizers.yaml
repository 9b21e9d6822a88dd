# On OpenShift, blockOwnerDeletion takes update on the owner's finalizers, which the operator lacks.
# run: explain apply --openshift --actor system:serviceaccount:apps:rbac-manager -f bindings-owner-finalizers.yaml --given bindings-owner-finalizers.given.yaml
# also-with: --error-file bindings-owner-finalizers.error.txt
# expect: verb-missing
# expect-not: escalation-refused
# holds: any(.applies[]; .object == "RoleBinding/apps/team-edit" and .verdict == "verb-missing" and any(.missing[]; .resources == ["rbacdefinitions/finalizers"] and .verbs == ["update"]))
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: team-edit
  namespace: apps
  ownerReferences:
  - {apiVersion: rbacmanager.reactiveops.io/v1beta1, kind: RBACDefinition, name: team, uid: 00000000-0000-0000-0000-000000000001, controller: true,
    blockOwnerDeletion: true}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: edit}
subjects:
- {apiGroup: rbac.authorization.k8s.io, kind: User, name: dev}
