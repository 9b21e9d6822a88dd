# Objects whose controller makes a Secret, ConfigMap or claim. docs/tables.md describes the columns.
- kinds: ["*Secret", OnePasswordItem, SecretSync, SecretClaim, Password, BasicAuth, SSHKeyPair, KafkaUser]
  makes: [Secret]
  names:
  - /spec/target/name
  - /spec/destination/name
  - /spec/output/secret/name
  - /spec/secretTemplates/name
  - /spec/managedSecret/name
  - /spec/managedSecretReference/secretName
  - /spec/managedKubeSecretReferences/secretName
  suffixes: [""]
- {kinds: [ClusterExternalSecret], makes: [Secret], names: [/spec/externalSecretSpec/target/name, /spec/externalSecretName], suffixes: [""], everywhere: true}
- {kinds: [ClusterSecret], makes: [Secret], suffixes: [""], everywhere: true}
- {kinds: [AzureKeyVaultSecret], makes: [ConfigMap], names: [/spec/output/configMap/name]}
- {kinds: [Certificate], makes: [Secret], names: [/spec/secretName]}
- {kinds: [Bundle], makes: [ConfigMap, Secret], suffixes: [""], everywhere: true}
- {kinds: [Ingress], annotations: [cert-manager.io/issuer, cert-manager.io/cluster-issuer, kubernetes.io/tls-acme], makes: [Secret], names: [/spec/tls/secretName]}
- {kinds: [Gateway], annotations: [cert-manager.io/issuer, cert-manager.io/cluster-issuer], makes: [Secret], names: [/spec/listeners/tls/certificateRefs/name]}
- kinds: [Service]
  makes: [Secret]
  names:
  - /metadata/annotations/service.beta.openshift.io~1serving-cert-secret-name
  - /metadata/annotations/service.alpha.openshift.io~1serving-cert-secret-name
- {kinds: [SecretProviderClass], makes: [Secret], names: [/spec/secretObjects/secretName]}
- {kinds: [ObjectBucketClaim], makes: [Secret, ConfigMap], suffixes: [""]}
- {kinds: [DataVolume], makes: [PersistentVolumeClaim], suffixes: [""]}
- {kinds: [Cluster], makes: [Secret], suffixes: [-app, -superuser, -ca, -server, -replication]}
- {kinds: [Kafka], makes: [Secret], suffixes: [-cluster-ca-cert, -clients-ca-cert]}
- {kinds: [Elasticsearch], makes: [Secret], suffixes: [-es-elastic-user, -es-http-certs-public]}
- {kinds: [RabbitmqCluster], makes: [Secret], suffixes: [-default-user]}
- {kinds: ["*"], makes: [Secret], names: [/spec/writeConnectionSecretToRef/name], everywhere: true}
