- case: unknown keys are one entry
  security: &user {runAsUser: 1, runAsGroup: 1, fsGroup: 2}
  volume: {secret: {secretName: s}}
  files: {/v: "3777 0:2 r-", /v/*: "0644 0:2 r-"}
  unknown: [Secret]
- {case: a forbidden Secret is unknown, security: *user, volume: {secret: {secretName: s}}, forbidden: [secret/s], unknown: [Secret]}
- {case: an optional Secret that is absent, security: *user, volume: {secret: {secretName: s, optional: true}}, absent: [secret/s], files: {/v/*: unlisted}, unknown: []}
- case: an empty Secret in a manifest is filled later
  security: *user
  volume: {secret: {secretName: s}}
  given: [{kind: Secret, metadata: {name: s}}]
  files: {/v/*: "0644 0:2 r-"}
- case: the later source of a projected volume wins
  security: *user
  volume: {projected: {sources: [{configMap: {name: c}}, {downwardAPI: {items: [{path: a, mode: 0750}]}}]}}
  given: [{kind: ConfigMap, metadata: {name: c}, data: {a: x}, binaryData: {b: eA==}}]
  files: {/v/a: "0750 0:2 r-", /v/b: "0644 0:2 r-"}
- case: a nested mount hides what lies under it
  security: *user
  volume: {configMap: {name: c, items: [{key: a, path: sub/a}, {key: b, path: b}]}}
  moreVolumes: [{name: w, emptyDir: {medium: Memory}}]
  moreMounts: [{name: w, mountPath: /v/sub/}]
  files: {/v/sub: "3777 0:2 rw", /v/sub/a: unlisted, /v/b: "0644 0:2 r-"}
- case: a subPathExpr is expanded
  security: *user
  container: {env: [{name: K, value: a}]}
  volume: {configMap: {name: c, items: [{key: a, path: a, mode: 0640}]}}
  mount: {subPathExpr: $(K)}
  files: {/v: "0640 0:2 r-"}
- {case: a subPathExpr that cannot be expanded, security: *user, volume: {configMap: {name: c}}, mount: {subPathExpr: $(K)},
   container: {env: [{name: K, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}]}, files: {/v: "???? ?:? ?-"}}
- &token
  case: the token is mounted automatically
  security: {runAsUser: 1, runAsGroup: 1}
  spec: {automountServiceAccountToken: null}
  files: {/var/run/secrets/kubernetes.io/serviceaccount/token: "0600 1:0 r-"}
- <<: *token
  case: the account can switch it off
  given: [{kind: ServiceAccount, metadata: {name: default}, automountServiceAccountToken: false}]
  files: {/var/run/secrets/kubernetes.io/serviceaccount/token: unlisted}
- &debugged
  case: a debug container with another uid takes the token's owner away
  security: {runAsUser: 1, runAsGroup: 1}
  volume: {projected: {sources: [{serviceAccountToken: {path: t}}]}}
  spec: {ephemeralContainers: [{name: d, securityContext: {runAsUser: 0}, volumeMounts: [{name: v, mountPath: /v}]}]}
  files: {/v/t: "0644 0:0 r-"}
- {<<: *debugged, case: but not before 1.32, version: "1.30", files: {/v/t: "0600 1:0 r-"}}
- case: a pod certificate is treated like a token
  version: "1.37"
  security: *user
  volume: {projected: {sources: [{podCertificate: {keyPath: k, certificateChainPath: c}}]}}
  files: {/v/k: "0640 1:2 r-", /v/c: "0640 1:2 r-"}
- case: from 1.37 a file can have an owner
  version: "1.37"
  security: {runAsUser: 1, runAsGroup: 1}
  volume: {secret: {secretName: s, defaultMode: 0400, defaultUser: 1}}
  files: {/v/*: "0400 1:0 r-"}
  expect: [warning feature-unavailable]
- {case: a volume with no source is an emptyDir, security: *user, volume: {}, files: {/v: "2777 0:2 rw"}}
- {case: an image volume, version: "1.35", security: *user, volume: {image: {reference: x}}, files: {/v: "???? ?:? ?-"}}
- {case: a new file on the node, security: {runAsUser: 0}, volume: {hostPath: {path: /x, type: FileOrCreate}}, files: {/v: "0644 0:0 rw"}}
- case: a CronJob's template
  object:
    kind: CronJob
    metadata: {name: c}
    spec: {jobTemplate: {spec: {template: &template {spec: {securityContext: *user, containers: [{name: a}]}}}}}
  identity: ["1:1 [1, 2]"]
- {case: a DeploymentConfig's template, object: {kind: DeploymentConfig, metadata: {name: d}, spec: {template: *template}}, identity: ["1:1 [1, 2]"]}
- case: a StatefulSet's claim template
  object:
    kind: StatefulSet
    metadata: {name: s}
    spec:
      template: {spec: {securityContext: *user, containers: [{name: a, volumeMounts: [{name: data, mountPath: /v}]}]}}
      volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce]}}]
  files: {/v: "???? ?:2 rw"}

- case: a later container sees the directory that was made for an earlier one's subPath
  security: {runAsUser: 999, runAsGroup: 999, fsGroup: 1000}
  volume: {emptyDir: {}}
  spec: {initContainers: [{name: first, image: x, volumeMounts: [{name: v, mountPath: /a, subPath: a}]}]}
  files: {/v/a: "2777 0:1000 rw"}
