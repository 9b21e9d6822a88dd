# The parts of an installation. InstallManifests picks among them, and replaces each value that starts with $.

namespace:
- apiVersion: v1
  kind: Namespace
  metadata:
    name: $namespace
    labels: {app.kubernetes.io/name: secperm, pod-security.kubernetes.io/enforce: restricted}

base:
- apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: identitypolicies.secperm.dev}
  spec:
    group: secperm.dev
    scope: Cluster
    names: {kind: IdentityPolicy, plural: identitypolicies, singular: identitypolicy, categories: [secperm]}
    versions:
    - name: v1alpha1
      served: true
      storage: true
      additionalPrinterColumns:
      - {name: User, type: string, jsonPath: .spec.runAsUser.rule}
      - {name: FsGroup, type: string, jsonPath: .spec.fsGroup.rule}
      - {name: Enforcement, type: string, jsonPath: .spec.enforcement}
      - {name: OnBreakage, type: string, jsonPath: .spec.onBreakage}
      - &age {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
      schema:
        openAPIV3Schema:
          type: object
          description: Ranges for the user and groups of new pods and ephemeral containers.
          required: [spec]
          properties:
            spec:
              type: object
              properties:
                match:
                  type: object
                  description: Which pods it governs. Every part must hold.
                  properties: &match
                    kinds:
                      type: array
                      description: Any of these. An empty list or * takes all.
                      items:
                        type: object
                        properties: {apiGroups: &strings {type: array, items: {type: string}}, kinds: *strings}
                    scope: {type: string, enum: ["*", Cluster, Namespaced]}
                    namespaces: {<<: *strings, description: "Only in these; * matches any text."}
                    excludedNamespaces: {<<: *strings, description: "Never in these; * matches any text."}
                    excludedUsers: {<<: *strings, description: "Never on their requests; * matches any text."}
                    name: {type: string, description: "The object's name; * matches any text."}
                    source: {type: string, enum: [All, Original]}
                    labelSelector: &selector
                      type: object
                      properties:
                        matchLabels: {type: object, additionalProperties: {type: string}}
                        matchExpressions:
                          type: array
                          items:
                            type: object
                            required: [key, operator]
                            properties:
                              key: {type: string}
                              operator: {type: string, enum: [In, NotIn, Exists, DoesNotExist]}
                              values: *strings
                    namespaceSelector: *selector
                runAsUser:
                  type: object
                  description: The user of every container.
                  required: [rule]
                  properties:
                    rule: {type: string, enum: [MustRunAs, MayRunAs, MustRunAsNonRoot, RunAsAny]}
                    ranges: &ranges
                      type: array
                      description: The allowed ids. MustRunAs defaults to the first min.
                      items:
                        type: object
                        required: [min, max]
                        properties: {min: &id {type: integer, minimum: 0, maximum: 2147483647}, max: *id}
                runAsGroup: &group
                  type: object
                  description: The primary group of every container.
                  required: [rule]
                  properties:
                    rule: {type: string, enum: [MustRunAs, MayRunAs, RunAsAny]}
                    ranges: *ranges
                fsGroup: {<<: *group, description: The group that is given the pod's volumes.}
                supplementalGroups: {<<: *group, description: The pod's further groups.}
                mutate: {type: boolean, default: true, description: "false refuses an unset field instead of defaulting it."}
                enforcement: {type: string, enum: [Deny, Warn], default: Deny, description: Warn admits with a warning and changes nothing.}
                onBreakage:
                  type: string
                  enum: [Warn, Deny, Skip, Repair]
                  default: Warn
                  description: What to do when a default would widen a declared mode or break a file. Skip leaves fsGroup and supplementalGroups unset, and Repair adds a private copy of the file.
                copyImage: {type: string, description: "The image that makes a copy for Repair. It needs sh, cp and chmod."}
- apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: mutations.secperm.dev}
  spec:
    group: secperm.dev
    scope: Cluster
    names: {kind: Mutation, plural: mutations, singular: mutation, categories: [secperm]}
    versions:
    - name: v1alpha1
      served: true
      storage: true
      additionalPrinterColumns:
      - {name: Kinds, type: string, jsonPath: ".spec.match.kinds[*].kinds"}
      - {name: Location, type: string, jsonPath: .spec.location}
      - {name: When, type: string, jsonPath: .spec.when, priority: 1}
      - *age
      schema:
        openAPIV3Schema:
          type: object
          description: Sets or merges a value wherever a condition holds.
          required: [spec]
          properties:
            spec:
              type: object
              required: [location]
              properties:
                match:
                  type: object
                  description: Which requests it applies to. Every part must hold.
                  properties:
                    <<: *match
                    operations: {type: array, description: "Default: CREATE.", items: {type: string, enum: [CREATE, UPDATE, "*"]}}
                location: {type: string, description: "A path that ends in a field, such as spec.containers[name: *].image."}
                when: {type: string, description: "A CEL condition. self is the value at the location, or null."}
                set: {x-kubernetes-preserve-unknown-fields: true, description: A constant to set.}
                setExpression: {type: string, description: CEL that gives the value to set.}
                mergeExpression: {type: string, description: CEL that gives a map to merge in.}
- {apiVersion: v1, kind: ServiceAccount, metadata: &named {name: secperm, namespace: $namespace}}
- apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRole
  metadata: {name: secperm}
  rules:
  - {apiGroups: [secperm.dev], resources: [identitypolicies, mutations], verbs: [list, watch]}
  - {apiGroups: [""], resources: [namespaces], verbs: [list, watch]}
  - {apiGroups: [""], resources: [events], verbs: [create]}
- apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRoleBinding
  metadata: {name: secperm}
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: secperm}
  subjects: [{kind: ServiceAccount, <<: *named}]

secret:
- apiVersion: v1
  kind: Secret
  metadata: {name: secperm-tls, namespace: $namespace}
  type: kubernetes.io/tls
  data: {tls.crt: $certificate, tls.key: $key}

# A lasting authority signs the certificate, so that renewing it leaves the webhooks' caBundle as it is.
certManager:
- {apiVersion: cert-manager.io/v1, kind: Issuer, metadata: {name: secperm-root, namespace: $namespace}, spec: {selfSigned: {}}}
- apiVersion: cert-manager.io/v1
  kind: Certificate
  metadata: {name: secperm-ca, namespace: $namespace}
  spec: {isCA: true, commonName: secperm-ca, secretName: secperm-ca, duration: 87600h, issuerRef: {name: secperm-root}}
- {apiVersion: cert-manager.io/v1, kind: Issuer, metadata: *named, spec: {ca: {secretName: secperm-ca}}}
- apiVersion: cert-manager.io/v1
  kind: Certificate
  metadata: *named
  spec: {secretName: secperm-tls, dnsNames: [$serverName], privateKey: {encoding: PKCS8}, issuerRef: {name: secperm}}

knative:
- apiVersion: serving.knative.dev/v1
  kind: Service
  metadata:
    <<: *named
    labels: {networking.knative.dev/visibility: cluster-local}
  spec:
    template:
      metadata:
        annotations:
          autoscaling.knative.dev/min-scale: "2"
          autoscaling.knative.dev/max-scale: $maxReplicas
          autoscaling.knative.dev/metric: rps
          autoscaling.knative.dev/target: $target
      # Knative takes no pod-level securityContext and no second port, so the TLS port stays undeclared.
      spec: &pod
        timeoutSeconds: $grace
        serviceAccountName: secperm
        containers:
        - name: function
          image: $image
          ports: [{containerPort: 8080}]
          env:
          - {name: SECPERM_TLS_DIR, value: /tls}
          - {name: SECPERM_TLS_PORT, value: $tlsPort}
          - $queueProxy
          readinessProbe: {httpGet: {path: /q/health/ready, port: 8080}, periodSeconds: 2}
          livenessProbe: {httpGet: {path: /q/health/live, port: 8080}}
          resources:
            requests: {cpu: 100m, memory: 96Mi}
            limits: {memory: 512Mi}
          securityContext:
            runAsNonRoot: true
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
          volumeMounts:
          - {name: tls, mountPath: /tls, readOnly: true}
          - {name: scratch, mountPath: /tmp}
        volumes:
        # With no fsGroup to be had, only a mode that lets others read serves a user who is not root.
        - {name: tls, secret: {secretName: secperm-tls, defaultMode: 0444}}
        - {name: scratch, emptyDir: {sizeLimit: 16Mi}}

deployment:
- apiVersion: apps/v1
  kind: Deployment
  metadata: *named
  spec:
    replicas: 2
    selector: &pods {matchLabels: &labels {app.kubernetes.io/name: secperm}}
    strategy: {rollingUpdate: {maxUnavailable: 0}}
    template:
      metadata: {labels: *labels}
      spec:
        <<: *pod
        topologySpreadConstraints:
        - {topologyKey: kubernetes.io/hostname, maxSkew: 1, whenUnsatisfiable: ScheduleAnyway, labelSelector: *pods}
- {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: *named, spec: {maxUnavailable: 1, selector: *pods}}

service:
- apiVersion: v1
  kind: Service
  metadata: {name: secperm-webhook, namespace: $serviceNamespace}
  spec:
    selector: $selector
    ports: [{name: https, port: 443, targetPort: $targetPort}]

domain:
- apiVersion: networking.internal.knative.dev/v1alpha1
  kind: ClusterDomainClaim
  metadata: {name: $serverName}
  spec: {namespace: $namespace}
- apiVersion: serving.knative.dev/v1beta1
  kind: DomainMapping
  metadata: {name: $serverName, namespace: $namespace}
  spec:
    ref: {apiVersion: serving.knative.dev/v1, kind: Service, name: secperm}
    tls: {secretName: secperm-tls}

webhooks:
- apiVersion: admissionregistration.k8s.io/v1
  kind: MutatingWebhookConfiguration
  metadata: &configuration {name: secperm, annotations: $annotations}
  webhooks:
  - &mutate
    name: mutate.secperm.dev
    <<: &webhook
      admissionReviewVersions: [v1]
      sideEffects: NoneOnDryRun
      timeoutSeconds: 3
      failurePolicy: $failurePolicy
      namespaceSelector:
        matchExpressions: [{key: kubernetes.io/metadata.name, operator: NotIn, values: $excluded}]
      matchConditions: $conditions
    reinvocationPolicy: IfNeeded
    clientConfig: $mutate
    rules:
    - {apiGroups: [""], apiVersions: [v1], resources: [pods, replicationcontrollers], operations: &writes [CREATE, UPDATE]}
    - &apps {apiGroups: [apps], apiVersions: [v1], resources: [deployments, replicasets, statefulsets, daemonsets], operations: *writes}
    - &batch {apiGroups: [batch], apiVersions: [v1], resources: [jobs, cronjobs], operations: *writes}
    - &openshift {apiGroups: [apps.openshift.io], apiVersions: [v1], resources: [deploymentconfigs], operations: *writes}
  - $otherKinds
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingWebhookConfiguration
  metadata: *configuration
  webhooks:
  - name: validate.secperm.dev
    <<: *webhook
    clientConfig: $validate
    rules:
    - {apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE]}
    - {apiGroups: [""], apiVersions: [v1], resources: [pods/ephemeralcontainers, replicationcontrollers], operations: *writes}
    - *apps
    - *batch
    - *openshift
    - {apiGroups: [secperm.dev], apiVersions: [v1alpha1], resources: [identitypolicies, mutations], operations: *writes}

# A selector has no wildcards. OpenShift lets no user make a project with such a name.
openshift:
- name: not-openshifts-own
  expression: "!has(request.namespace) || !(request.namespace == 'openshift' || request.namespace.startsWith('openshift-'))"

# No namespace selector exempts a Node, so under Fail a function that is down would keep nodes from registering.
otherKinds:
  <<: *mutate
  name: other-kinds.secperm.dev
  failurePolicy: Ignore
