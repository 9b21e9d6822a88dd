# What Kubernetes 1.35 adds to view and edit. Facts from kubernetes/kubernetes, plugin/pkg/auth/authorizer/rbac/bootstrappolicy.
- <<: &role {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole}
  metadata: {name: "system:aggregate-to-view"}
  rules: [{verbs: [get, list, watch], apiGroups: [events.k8s.io], resources: [events]}]
- <<: *role
  metadata: {name: "system:aggregate-to-edit"}
  rules: [{verbs: [create, delete, deletecollection, patch, update], apiGroups: [events.k8s.io], resources: [events]}]
