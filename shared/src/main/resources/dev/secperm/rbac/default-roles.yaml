# The roles and bindings of a new Kubernetes 1.34 cluster that reach ordinary users and accounts.
# ReplayAgainstServerIT compares them with a real API server's.

- <<: &role {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole}
  metadata: {name: cluster-admin}
  rules:
  - {verbs: ["*"], apiGroups: ["*"], resources: ["*"]}
  - {verbs: ["*"], nonResourceURLs: ["*"]}
- <<: *role
  metadata: {name: admin}
  aggregationRule: {clusterRoleSelectors: [{matchLabels: {rbac.authorization.k8s.io/aggregate-to-admin: "true"}}]}
- <<: *role
  metadata: {name: edit, labels: {rbac.authorization.k8s.io/aggregate-to-admin: "true"}}
  aggregationRule: {clusterRoleSelectors: [{matchLabels: {rbac.authorization.k8s.io/aggregate-to-edit: "true"}}]}
- <<: *role
  metadata: {name: view, labels: {rbac.authorization.k8s.io/aggregate-to-edit: "true"}}
  aggregationRule: {clusterRoleSelectors: [{matchLabels: {rbac.authorization.k8s.io/aggregate-to-view: "true"}}]}
- <<: *role
  metadata: {name: "system:aggregate-to-admin", labels: {rbac.authorization.k8s.io/aggregate-to-admin: "true"}}
  rules:
  - {verbs: [create], apiGroups: [authorization.k8s.io], resources: [localsubjectaccessreviews]}
  - {verbs: [create, delete, deletecollection, get, list, patch, update, watch], apiGroups: [rbac.authorization.k8s.io],
     resources: [rolebindings, roles]}
- <<: *role
  metadata: {name: "system:aggregate-to-edit", labels: {rbac.authorization.k8s.io/aggregate-to-edit: "true"}}
  rules:
  - {verbs: [get, list, watch], apiGroups: [""], resources: [pods/attach, pods/exec, pods/portforward, pods/proxy,
     secrets, services/proxy]}
  - {verbs: [impersonate], apiGroups: [""], resources: [serviceaccounts]}
  - {verbs: [create, delete, deletecollection, patch, update], apiGroups: [""], resources: [pods, pods/attach,
     pods/exec, pods/portforward, pods/proxy]}
  - {verbs: [create], apiGroups: [""], resources: [pods/eviction]}
  - {verbs: [create, delete, deletecollection, patch, update], apiGroups: [""], resources: [configmaps, events,
     persistentvolumeclaims, replicationcontrollers, replicationcontrollers/scale, secrets, serviceaccounts, services,
     services/proxy]}
  - {verbs: [create], apiGroups: [""], resources: [serviceaccounts/token]}
  - {verbs: [create, delete, deletecollection, patch, update], apiGroups: [apps], resources: [daemonsets, deployments,
     deployments/rollback, deployments/scale, replicasets, replicasets/scale, statefulsets, statefulsets/scale]}
  - {verbs: [create, delete, deletecollection, patch, update], apiGroups: [autoscaling], resources:
     [horizontalpodautoscalers]}
  - {verbs: [create, delete, deletecollection, patch, update], apiGroups: [batch], resources: [cronjobs, jobs]}
  - {verbs: [create, delete, deletecollection, patch, update], apiGroups: [extensions], resources: [daemonsets,
     deployments, deployments/rollback, deployments/scale, ingresses, networkpolicies, replicasets, replicasets/scale,
     replicationcontrollers/scale]}
  - {verbs: [create, delete, deletecollection, patch, update], apiGroups: [policy], resources: [poddisruptionbudgets]}
  - {verbs: [create, delete, deletecollection, patch, update], apiGroups: [networking.k8s.io], resources: [ingresses,
     networkpolicies]}
  - {verbs: [create, delete, deletecollection, get, list, patch, update, watch], apiGroups: [coordination.k8s.io],
     resources: [leases]}
  - {verbs: [create, delete, deletecollection, patch, update], apiGroups: [resource.k8s.io], resources: [resourceclaims,
     resourceclaimtemplates]}
- <<: *role
  metadata: {name: "system:aggregate-to-view", labels: {rbac.authorization.k8s.io/aggregate-to-view: "true"}}
  rules:
  - {verbs: [get, list, watch], apiGroups: [""], resources: [configmaps, endpoints, persistentvolumeclaims,
     persistentvolumeclaims/status, pods, replicationcontrollers, replicationcontrollers/scale, serviceaccounts,
     services, services/status]}
  - {verbs: [get, list, watch], apiGroups: [""], resources: [bindings, events, limitranges, namespaces/status, pods/log,
     pods/status, replicationcontrollers/status, resourcequotas, resourcequotas/status]}
  - {verbs: [get, list, watch], apiGroups: [""], resources: [namespaces]}
  - {verbs: [get, list, watch], apiGroups: [discovery.k8s.io], resources: [endpointslices]}
  - {verbs: [get, list, watch], apiGroups: [apps], resources: [controllerrevisions, daemonsets, daemonsets/status,
     deployments, deployments/scale, deployments/status, replicasets, replicasets/scale, replicasets/status,
     statefulsets, statefulsets/scale, statefulsets/status]}
  - {verbs: [get, list, watch], apiGroups: [autoscaling], resources: [horizontalpodautoscalers,
     horizontalpodautoscalers/status]}
  - {verbs: [get, list, watch], apiGroups: [batch], resources: [cronjobs, cronjobs/status, jobs, jobs/status]}
  - {verbs: [get, list, watch], apiGroups: [extensions], resources: [daemonsets, daemonsets/status, deployments,
     deployments/scale, deployments/status, ingresses, ingresses/status, networkpolicies, replicasets,
     replicasets/scale, replicasets/status, replicationcontrollers/scale]}
  - {verbs: [get, list, watch], apiGroups: [policy], resources: [poddisruptionbudgets, poddisruptionbudgets/status]}
  - {verbs: [get, list, watch], apiGroups: [networking.k8s.io], resources: [ingresses, ingresses/status,
     networkpolicies]}
  - {verbs: [get, list, watch], apiGroups: [resource.k8s.io], resources: [resourceclaims, resourceclaims/status,
     resourceclaimtemplates]}
- <<: *role
  metadata: {name: "system:basic-user"}
  rules:
  - {verbs: [create], apiGroups: [authorization.k8s.io], resources: [selfsubjectaccessreviews, selfsubjectrulesreviews]}
  - {verbs: [create], apiGroups: [authentication.k8s.io], resources: [selfsubjectreviews]}
- <<: *role
  metadata: {name: "system:discovery"}
  rules:
  - {verbs: [get], nonResourceURLs: [/api, "/api/*", /apis, "/apis/*", /healthz, /livez, /openapi, "/openapi/*",
     /readyz, /version, /version/]}
- <<: *role
  metadata: {name: "system:public-info-viewer"}
  rules:
  - {verbs: [get], nonResourceURLs: [/healthz, /livez, /readyz, /version, /version/]}
- <<: *role
  metadata: {name: "system:service-account-issuer-discovery"}
  rules:
  - {verbs: [get], nonResourceURLs: [/.well-known/openid-configuration, /.well-known/openid-configuration/,
     /openid/v1/jwks, /openid/v1/jwks/]}
- <<: *role
  metadata: {name: "system:auth-delegator"}
  rules:
  - {verbs: [create], apiGroups: [authentication.k8s.io], resources: [tokenreviews]}
  - {verbs: [create], apiGroups: [authorization.k8s.io], resources: [subjectaccessreviews]}
- <<: *role
  kind: Role
  metadata: {name: extension-apiserver-authentication-reader, namespace: kube-system}
  rules:
  - {verbs: [get, list, watch], apiGroups: [""], resources: [configmaps], resourceNames: [extension-apiserver-authentication]}
- <<: &binding {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding}
  metadata: {name: cluster-admin}
  roleRef: {kind: ClusterRole, name: cluster-admin}
  subjects: [{kind: Group, name: "system:masters"}]
- <<: *binding
  metadata: {name: "system:basic-user"}
  roleRef: {kind: ClusterRole, name: "system:basic-user"}
  subjects: [{kind: Group, name: "system:authenticated"}]
- <<: *binding
  metadata: {name: "system:discovery"}
  roleRef: {kind: ClusterRole, name: "system:discovery"}
  subjects: [{kind: Group, name: "system:authenticated"}]
- <<: *binding
  metadata: {name: "system:public-info-viewer"}
  roleRef: {kind: ClusterRole, name: "system:public-info-viewer"}
  subjects: [{kind: Group, name: "system:authenticated"}, {kind: Group, name: "system:unauthenticated"}]
- <<: *binding
  metadata: {name: "system:service-account-issuer-discovery"}
  roleRef: {kind: ClusterRole, name: "system:service-account-issuer-discovery"}
  subjects: [{kind: Group, name: "system:serviceaccounts"}]
