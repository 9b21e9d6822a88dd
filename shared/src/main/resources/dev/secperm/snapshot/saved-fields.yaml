# What `snapshot` keeps of each kind. A mapping names the fields that are kept, in an object or in each item of a list.
# "all" keeps a value whole, "keys" its key names, "mountOptions" the options that set a mode or an owner, and
# "accessPoint" a volume handle that names an EFS access point.
annotations:
- openshift.io/sa.scc.*
- pv.beta.kubernetes.io/gid
- pv.kubernetes.io/provisioned-by
- storageclass.kubernetes.io/is-default-class
- storageclass.beta.kubernetes.io/is-default-class
- volume.beta.kubernetes.io/storage-class
- "*.security.alpha.kubernetes.io/*"
- "*.security.beta.kubernetes.io/*"
- eks.amazonaws.com/role-arn
- iam.gke.io/gcp-service-account
- azure.workload.identity/client-id
- secperm.dev/*
- pod-policies.kyverno.io/autogen-controllers
- volumeType
- defaultVolumeType
ServiceAccount: {automountServiceAccountToken: all, imagePullSecrets: {name: all}}
Secret: {type: all, data: keys}
ConfigMap: {data: keys, binaryData: keys}
LimitRange: {spec: {limits: all}}
PersistentVolumeClaim: {spec: {accessModes: all, storageClassName: all, volumeName: all, volumeMode: all}}
PersistentVolume:
  spec:
    accessModes: all
    claimRef: {namespace: all, name: all}
    mountOptions: mountOptions
    storageClassName: all
    csi: {driver: all, fsType: all, readOnly: all, volumeHandle: accessPoint, volumeAttributes: {protocol: all}}
    hostPath: {path: all, type: all}
    awsElasticBlockStore: {}
    azureDisk: {}
    azureFile: {}
    cephfs: {}
    cinder: {}
    fc: {}
    flexVolume: {}
    flocker: {}
    gcePersistentDisk: {}
    glusterfs: {}
    iscsi: {}
    local: {}
    nfs: {}
    photonPersistentDisk: {}
    portworxVolume: {}
    quobyte: {}
    rbd: {}
    scaleIO: {}
    storageos: {}
    vsphereVolume: {}
StorageClass:
  provisioner: all
  mountOptions: mountOptions
  parameters: {csi.storage.k8s.io/fstype: all, fsType: all, fstype: all, protocol: all, provisioningMode: all, uid: all, gid: all, directoryPerms: all}
CSIDriver: {spec: {fsGroupPolicy: all, seLinuxMount: all}}
Role: {rules: all}
ClusterRole: {rules: all, aggregationRule: all}
RoleBinding: &binding {roleRef: all, subjects: all}
ClusterRoleBinding: *binding
SelfSubjectReview: {status: {userInfo: {username: all, groups: all}}}
SecurityContextConstraints:
  allowHostDirVolumePlugin: all
  allowHostIPC: all
  allowHostNetwork: all
  allowHostPID: all
  allowHostPorts: all
  allowPrivilegeEscalation: all
  allowPrivilegedContainer: all
  allowedCapabilities: all
  allowedFlexVolumes: all
  allowedUnsafeSysctls: all
  defaultAddCapabilities: all
  defaultAllowPrivilegeEscalation: all
  forbiddenSysctls: all
  fsGroup: all
  groups: all
  priority: all
  readOnlyRootFilesystem: all
  requiredDropCapabilities: all
  runAsUser: all
  seLinuxContext: all
  seccompProfiles: all
  supplementalGroups: all
  userNamespaceLevel: all
  users: all
  volumes: all
PodSecurityPolicy: &whole {spec: all}
MutatingWebhookConfiguration: &webhooks
  webhooks: {name: all, rules: all, namespaceSelector: all, objectSelector: all, reinvocationPolicy: all, clientConfig: {service: {namespace: all}}}
ValidatingWebhookConfiguration: *webhooks
MutatingAdmissionPolicy: *whole
ValidatingAdmissionPolicy: *whole
MutatingAdmissionPolicyBinding: *whole
ValidatingAdmissionPolicyBinding: *whole
MutatingPolicy: *whole
ValidatingPolicy: *whole
NamespacedMutatingPolicy: *whole
NamespacedValidatingPolicy: *whole
ConstraintTemplate: {spec: {crd: all, targets: {code: all}}}
"(other)": *whole
ClusterAdmissionPolicy: &kubewarden
  spec:
    allowInsideAdmissionControllerNamespace: all
    matchConditions: {name: all}
    mode: all
    module: all
    mutating: all
    namespaceSelector: all
    objectSelector: all
    rules: all
    settings:
      ranges: all
      rule: all
      run_as_group: all
      run_as_user: all
      supplemental_groups: all
      validate_container_image_configuration: all
      validate_only: all
AdmissionPolicy: *kubewarden
ClusterPolicy: *whole
Policy: *whole
# In the place of a policy that writes where credentials stand, or that calls out.
withoutRules: {spec: {matchConstraints: all, rules: {match: all, exclude: all, mutate: {}, verifyImages: {}, generate: {}}}}
Assign: *whole
AssignImage: *whole
AssignMetadata: *whole
ModifySet: *whole
Config: {spec: {match: all}}
IdentityPolicy: *whole
Mutation: *whole
