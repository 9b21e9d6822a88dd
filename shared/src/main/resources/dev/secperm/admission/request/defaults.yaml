# What the API server fills in where a field is unset. A name that ends in ? stands for a mapping that is filled only if it is
# there, and one that ends in [] for each item of a list.
template:
  spec:
    dnsPolicy: ClusterFirst
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext: {}
    terminationGracePeriodSeconds: 30
    "containers[]": &container
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      "ports[]": {protocol: TCP}
      "env[]": {"valueFrom?": &field {"fieldRef?": {apiVersion: v1}}}
      "livenessProbe?": &probe
        timeoutSeconds: 1
        periodSeconds: 10
        successThreshold: 1
        failureThreshold: 3
        "httpGet?": &get {path: /, scheme: HTTP}
        "grpc?": {service: ""}
      "readinessProbe?": *probe
      "startupProbe?": *probe
      "lifecycle?": {"postStart?": {"httpGet?": *get}, "preStop?": {"httpGet?": *get}}
    "initContainers[]": *container
    "ephemeralContainers[]": *container
    "volumes[]":
      "secret?": {defaultMode: 420}
      "configMap?": {defaultMode: 420}
      "downwardAPI?": {defaultMode: 420, "items[]": *field}
      "projected?":
        defaultMode: 420
        "sources[]": {"serviceAccountToken?": {expirationSeconds: 3600}, "downwardAPI?": {"items[]": *field}}
      "hostPath?": {type: ""}
      "ephemeral?": {"volumeClaimTemplate?": {"spec?": {volumeMode: Filesystem}}}
Pod: {spec: {enableServiceLinks: true}}
Deployment: {spec: {replicas: 1, revisionHistoryLimit: 10, progressDeadlineSeconds: 600, strategy: {type: RollingUpdate}}}
ReplicaSet: {spec: {replicas: 1}}
ReplicationController: {spec: {replicas: 1}}
StatefulSet: {spec: {replicas: 1, revisionHistoryLimit: 10, podManagementPolicy: OrderedReady, updateStrategy: {type: RollingUpdate}}}
DaemonSet: {spec: {revisionHistoryLimit: 10, updateStrategy: {type: RollingUpdate}}}
Job: {spec: {parallelism: 1, backoffLimit: 6, completionMode: NonIndexed, suspend: false}}
CronJob: {spec: {concurrencyPolicy: Allow, suspend: false, successfulJobsHistoryLimit: 3, failedJobsHistoryLimit: 1}}

# What its built-in plugins add to a new pod.
tokenVolume:
  name: kube-api-access-token
  projected:
    defaultMode: 420
    sources:
    - serviceAccountToken: {expirationSeconds: 3607, path: token}
    - configMap: {name: kube-root-ca.crt, items: [{key: ca.crt, path: ca.crt}]}
    - downwardAPI: {items: [{path: namespace, fieldRef: {apiVersion: v1, fieldPath: metadata.namespace}}]}
tokenMount: {name: kube-api-access-token, readOnly: true, mountPath: /var/run/secrets/kubernetes.io/serviceaccount}
tolerations:
- {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
- {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
withoutPriorityClass: {priority: 0, preemptionPolicy: PreemptLowerPriority}
