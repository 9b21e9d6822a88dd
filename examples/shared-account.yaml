# Only the agent needs the privileged SCC, but the web server runs on the same account.
# run: explain -f shared-account.yaml --openshift
# expect: account-overprivileged
# fixable: yes
apiVersion: v1
kind: ServiceAccount
metadata: {name: shop}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: shop-scc}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "system:openshift:scc:privileged"}
subjects:
- {kind: ServiceAccount, name: shop}
---
apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  serviceAccountName: shop
  containers:
  - {name: web, image: example.com/web:1}
---
apiVersion: v1
kind: Pod
metadata: {name: agent}
spec:
  serviceAccountName: shop
  containers:
  - {name: agent, image: example.com/agent:1, securityContext: {privileged: true}}
