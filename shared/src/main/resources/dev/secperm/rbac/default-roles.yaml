# The roles of a new Kubernetes 1.34 cluster, its controllers' aside, and the bindings that reach ordinary users and accounts.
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
  metadata: {name: "system:certificates.k8s.io:certificatesigningrequests:nodeclient"}
  rules:
  - {verbs: [create], apiGroups: [certificates.k8s.io], resources: [certificatesigningrequests/nodeclient]}
- <<: *role
  metadata: {name: "system:certificates.k8s.io:certificatesigningrequests:selfnodeclient"}
  rules:
  - {verbs: [create], apiGroups: [certificates.k8s.io], resources: [certificatesigningrequests/selfnodeclient]}
- <<: *role
  metadata: {name: "system:certificates.k8s.io:kube-apiserver-client-approver"}
  rules:
  - {verbs: [approve], apiGroups: [certificates.k8s.io], resources: [signers], resourceNames:
     [kubernetes.io/kube-apiserver-client]}
- <<: *role
  metadata: {name: "system:certificates.k8s.io:kube-apiserver-client-kubelet-approver"}
  rules:
  - {verbs: [approve], apiGroups: [certificates.k8s.io], resources: [signers], resourceNames:
     [kubernetes.io/kube-apiserver-client-kubelet]}
- <<: *role
  metadata: {name: "system:certificates.k8s.io:kubelet-serving-approver"}
  rules:
  - {verbs: [approve], apiGroups: [certificates.k8s.io], resources: [signers], resourceNames:
     [kubernetes.io/kubelet-serving]}
- <<: *role
  metadata: {name: "system:certificates.k8s.io:legacy-unknown-approver"}
  rules:
  - {verbs: [approve], apiGroups: [certificates.k8s.io], resources: [signers], resourceNames:
     [kubernetes.io/legacy-unknown]}
- <<: *role
  metadata: {name: "system:heapster"}
  rules:
  - {verbs: [get, list, watch], apiGroups: [""], resources: [events, namespaces, nodes, pods]}
  - {verbs: [get, list, watch], apiGroups: [extensions], resources: [deployments]}
- <<: *role
  metadata: {name: "system:kube-aggregator"}
  rules:
  - {verbs: [get, list, watch], apiGroups: [""], resources: [endpoints, services]}
- <<: *role
  metadata: {name: "system:kube-controller-manager"}
  rules:
  - {verbs: [create, patch, update], apiGroups: ["", events.k8s.io], resources: [events]}
  - {verbs: [create], apiGroups: [coordination.k8s.io], resources: [leases]}
  - {verbs: [get, update], apiGroups: [coordination.k8s.io], resources: [leases], resourceNames:
     [kube-controller-manager]}
  - {verbs: [create], apiGroups: [""], resources: [secrets, serviceaccounts]}
  - {verbs: [delete], apiGroups: [""], resources: [secrets]}
  - {verbs: [get], apiGroups: [""], resources: [configmaps, namespaces, secrets, serviceaccounts]}
  - {verbs: [update], apiGroups: [""], resources: [secrets, serviceaccounts]}
  - {verbs: [create], apiGroups: [authentication.k8s.io], resources: [tokenreviews]}
  - {verbs: [create], apiGroups: [authorization.k8s.io], resources: [subjectaccessreviews]}
  - {verbs: [list, watch], apiGroups: ["*"], resources: ["*"]}
  - {verbs: [create], apiGroups: [""], resources: [serviceaccounts/token]}
- <<: *role
  metadata: {name: "system:kube-dns"}
  rules:
  - {verbs: [list, watch], apiGroups: [""], resources: [endpoints, services]}
- <<: *role
  metadata: {name: "system:kube-scheduler"}
  rules:
  - {verbs: [create, patch, update], apiGroups: ["", events.k8s.io], resources: [events]}
  - {verbs: [create], apiGroups: [coordination.k8s.io], resources: [leases]}
  - {verbs: [get, list, update, watch], apiGroups: [coordination.k8s.io], resources: [leases], resourceNames:
     [kube-scheduler]}
  - {verbs: [create, delete, deletecollection, get, list, patch, update, watch], apiGroups: [coordination.k8s.io],
     resources: [leasecandidates]}
  - {verbs: [get, list, watch], apiGroups: [""], resources: [nodes]}
  - {verbs: [delete, get, list, watch], apiGroups: [""], resources: [pods]}
  - {verbs: [create], apiGroups: [""], resources: [bindings, pods/binding]}
  - {verbs: [patch, update], apiGroups: [""], resources: [pods/status]}
  - {verbs: [get, list, watch], apiGroups: [""], resources: [replicationcontrollers, services]}
  - {verbs: [get, list, watch], apiGroups: [apps, extensions], resources: [replicasets]}
  - {verbs: [get, list, watch], apiGroups: [apps], resources: [statefulsets]}
  - {verbs: [get, list, watch], apiGroups: [policy], resources: [poddisruptionbudgets]}
  - {verbs: [get, list, watch], apiGroups: [""], resources: [persistentvolumeclaims, persistentvolumes]}
  - {verbs: [create], apiGroups: [authentication.k8s.io], resources: [tokenreviews]}
  - {verbs: [create], apiGroups: [authorization.k8s.io], resources: [subjectaccessreviews]}
  - {verbs: [get, list, watch], apiGroups: [storage.k8s.io], resources: [csinodes]}
  - {verbs: [get, list, watch], apiGroups: [storage.k8s.io], resources: [volumeattachments]}
  - {verbs: [get, list, watch], apiGroups: [""], resources: [namespaces]}
  - {verbs: [get, list, watch], apiGroups: [storage.k8s.io], resources: [csidrivers]}
  - {verbs: [get, list, watch], apiGroups: [storage.k8s.io], resources: [csistoragecapacities]}
  - {verbs: [get, list, watch], apiGroups: [resource.k8s.io], resources: [deviceclasses]}
  - {verbs: [get, list, patch, update, watch], apiGroups: [resource.k8s.io], resources: [resourceclaims]}
  - {verbs: [get, list, patch, update, watch], apiGroups: [resource.k8s.io], resources: [resourceclaims/status]}
  - {verbs: [update], apiGroups: [""], resources: [pods/finalizers]}
  - {verbs: [get, list, watch], apiGroups: [resource.k8s.io], resources: [resourceslices]}
- <<: *role
  metadata: {name: "system:kubelet-api-admin"}
  rules:
  - {verbs: [get, list, watch], apiGroups: [""], resources: [nodes]}
  - {verbs: [proxy], apiGroups: [""], resources: [nodes]}
  - {verbs: ["*"], apiGroups: [""], resources: [nodes/log, nodes/metrics, nodes/proxy, nodes/stats]}
  - {verbs: ["*"], apiGroups: [""], resources: [nodes/configz, nodes/healthz, nodes/pods]}
- <<: *role
  metadata: {name: "system:monitoring"}
  rules:
  - {verbs: [get], nonResourceURLs: ["/healthz", "/healthz/*", "/livez", "/livez/*", "/metrics", "/metrics/slis",
     "/readyz", "/readyz/*"]}
  - {verbs: [get], apiGroups: [""], resources: [nodes/metrics]}
- <<: *role
  metadata: {name: "system:node"}
  rules:
  - {verbs: [create], apiGroups: [authentication.k8s.io], resources: [tokenreviews]}
  - {verbs: [create], apiGroups: [authorization.k8s.io], resources: [localsubjectaccessreviews, subjectaccessreviews]}
  - {verbs: [get, list, watch], apiGroups: [""], resources: [services]}
  - {verbs: [create, get, list, watch], apiGroups: [""], resources: [nodes]}
  - {verbs: [patch, update], apiGroups: [""], resources: [nodes/status]}
  - {verbs: [patch, update], apiGroups: [""], resources: [nodes]}
  - {verbs: [create, patch, update], apiGroups: [""], resources: [events]}
  - {verbs: [get, list, watch], apiGroups: [""], resources: [pods]}
  - {verbs: [create, delete], apiGroups: [""], resources: [pods]}
  - {verbs: [patch, update], apiGroups: [""], resources: [pods/status]}
  - {verbs: [create], apiGroups: [""], resources: [pods/eviction]}
  - {verbs: [get, list, watch], apiGroups: [""], resources: [configmaps, secrets]}
  - {verbs: [get], apiGroups: [""], resources: [persistentvolumeclaims, persistentvolumes]}
  - {verbs: [get], apiGroups: [""], resources: [endpoints]}
  - {verbs: [create, get, list, watch], apiGroups: [certificates.k8s.io], resources: [certificatesigningrequests]}
  - {verbs: [create, delete, get, patch, update], apiGroups: [coordination.k8s.io], resources: [leases]}
  - {verbs: [get], apiGroups: [storage.k8s.io], resources: [volumeattachments]}
  - {verbs: [create], apiGroups: [""], resources: [serviceaccounts/token]}
  - {verbs: [get, patch, update], apiGroups: [""], resources: [persistentvolumeclaims/status]}
  - {verbs: [get, list, watch], apiGroups: [storage.k8s.io], resources: [csidrivers]}
  - {verbs: [create, delete, get, patch, update], apiGroups: [storage.k8s.io], resources: [csinodes]}
  - {verbs: [get, list, watch], apiGroups: [node.k8s.io], resources: [runtimeclasses]}
  - {verbs: [get], apiGroups: [resource.k8s.io], resources: [resourceclaims]}
  - {verbs: [deletecollection], apiGroups: [resource.k8s.io], resources: [resourceslices]}
  - {verbs: [get], apiGroups: [""], resources: [serviceaccounts]}
- <<: *role
  metadata: {name: "system:node-bootstrapper"}
  rules:
  - {verbs: [create, get, list, watch], apiGroups: [certificates.k8s.io], resources: [certificatesigningrequests]}
- <<: *role
  metadata: {name: "system:node-problem-detector"}
  rules:
  - {verbs: [get], apiGroups: [""], resources: [nodes]}
  - {verbs: [patch], apiGroups: [""], resources: [nodes/status]}
  - {verbs: [create, patch, update], apiGroups: ["", events.k8s.io], resources: [events]}
- <<: *role
  metadata: {name: "system:node-proxier"}
  rules:
  - {verbs: [list, watch], apiGroups: [""], resources: [endpoints, services]}
  - {verbs: [get, list, watch], apiGroups: [""], resources: [nodes]}
  - {verbs: [create, patch, update], apiGroups: ["", events.k8s.io], resources: [events]}
  - {verbs: [list, watch], apiGroups: [networking.k8s.io], resources: [servicecidrs]}
  - {verbs: [list, watch], apiGroups: [discovery.k8s.io], resources: [endpointslices]}
- <<: *role
  metadata: {name: "system:persistent-volume-provisioner"}
  rules:
  - {verbs: [create, delete, get, list, watch], apiGroups: [""], resources: [persistentvolumes]}
  - {verbs: [get, list, update, watch], apiGroups: [""], resources: [persistentvolumeclaims]}
  - {verbs: [get, list, watch], apiGroups: [storage.k8s.io], resources: [storageclasses]}
  - {verbs: [watch], apiGroups: [""], resources: [events]}
  - {verbs: [create, patch, update], apiGroups: ["", events.k8s.io], resources: [events]}
- <<: *role
  metadata: {name: "system:volume-scheduler"}
  rules:
  - {verbs: [get, list, patch, update, watch], apiGroups: [""], resources: [persistentvolumes]}
  - {verbs: [get, list, watch], apiGroups: [storage.k8s.io], resources: [storageclasses]}
  - {verbs: [get, list, patch, update, watch], apiGroups: [""], resources: [persistentvolumeclaims]}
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
