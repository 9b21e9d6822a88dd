# The SCCs that OpenShift 4.20 ships, and who may use them.
# Facts from openshift/cluster-kube-apiserver-operator, bindata/bootkube/scc-manifests.

- &restricted
  apiVersion: security.openshift.io/v1
  kind: SecurityContextConstraints
  metadata: {name: restricted}
  runAsUser: {type: MustRunAsRange}
  fsGroup: &must {type: MustRunAs}
  seLinuxContext: *must
  supplementalGroups: &any {type: RunAsAny}
  requiredDropCapabilities: [KILL, MKNOD, SETUID, SETGID]
  allowPrivilegeEscalation: true
  volumes: [configMap, csi, downwardAPI, emptyDir, ephemeral, image, persistentVolumeClaim, projected, secret]
- &restrictedV2
  <<: *restricted
  metadata: {name: restricted-v2}
  requiredDropCapabilities: [ALL]
  allowedCapabilities: [NET_BIND_SERVICE]
  allowPrivilegeEscalation: false
  seccompProfiles: [runtime/default]
- <<: *restrictedV2
  metadata: {name: restricted-v3}
  runAsUser: {type: MustRunAsRange, uidRangeMin: 1000, uidRangeMax: 65534}
  fsGroup: &from1000 {type: MustRunAs, ranges: [{min: 1000, max: 65534}]}
  supplementalGroups: *from1000
  userNamespaceLevel: RequirePodLevel
- <<: *restricted
  metadata: {name: nested-container}
  runAsUser: {type: MustRunAsRange, uidRangeMin: 0, uidRangeMax: 65534}
  fsGroup: &from0 {type: MustRunAs, ranges: [{min: 0, max: 65534}]}
  supplementalGroups: *from0
  seLinuxContext: {type: MustRunAs, seLinuxOptions: {type: container_engine_t}}
  requiredDropCapabilities: null
  allowedCapabilities: [SETUID, SETGID]
  seccompProfiles: ["*"]
  userNamespaceLevel: RequirePodLevel

- {<<: *restricted, metadata: {name: nonroot}, runAsUser: {type: MustRunAsNonRoot}, fsGroup: *any}
- {<<: *restrictedV2, metadata: {name: nonroot-v2}, runAsUser: {type: MustRunAsNonRoot}, fsGroup: *any}

- &hostmount
  <<: *restricted
  metadata: {name: hostmount-anyuid}
  runAsUser: *any
  fsGroup: *any
  requiredDropCapabilities: [MKNOD]
  allowHostDirVolumePlugin: true
  volumes: [configMap, csi, downwardAPI, emptyDir, ephemeral, hostPath, image, nfs, persistentVolumeClaim, projected, secret]
  users: ["system:serviceaccount:openshift-infra:pv-recycler-controller"]
- {<<: *hostmount, metadata: {name: hostmount-anyuid-v2}, seLinuxContext: *any, users: null}
- <<: *restricted
  metadata: {name: anyuid}
  priority: 10
  runAsUser: *any
  fsGroup: *any
  requiredDropCapabilities: [MKNOD]
  groups: ["system:cluster-admins"]

- {<<: *restricted, metadata: {name: hostnetwork}, supplementalGroups: *must, allowHostNetwork: true, allowHostPorts: true}
- {<<: *restrictedV2, metadata: {name: hostnetwork-v2}, supplementalGroups: *must, allowHostNetwork: true, allowHostPorts: true}
- &hostaccess
  <<: *restricted
  metadata: {name: hostaccess}
  allowHostNetwork: true
  allowHostPorts: true
  allowHostPID: true
  allowHostIPC: true
  allowHostDirVolumePlugin: true
  volumes: [configMap, csi, downwardAPI, emptyDir, ephemeral, hostPath, image, persistentVolumeClaim, projected, secret]
- <<: *hostaccess
  metadata: {name: privileged}
  allowPrivilegedContainer: true
  runAsUser: *any
  fsGroup: *any
  seLinuxContext: *any
  requiredDropCapabilities: null
  allowedCapabilities: &all ["*"]
  allowedUnsafeSysctls: *all
  seccompProfiles: *all
  volumes: *all
  users: ["system:admin", "system:serviceaccount:openshift-infra:build-controller"]
  groups: ["system:cluster-admins", "system:nodes", "system:masters"]

- &binding
  apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRoleBinding
  metadata: {name: "system:openshift:scc:restricted-v2"}
  roleRef: {kind: ClusterRole, name: "system:openshift:scc:restricted-v2"}
  subjects: [{kind: Group, name: "system:authenticated"}]
- <<: *binding
  metadata: {name: "system:openshift:scc:restricted-v3"}
  roleRef: {kind: ClusterRole, name: "system:openshift:scc:restricted-v3"}
