- &misplaced
  case: fsGroup on a container is the one mistake
  container: {securityContext: {runAsUser: 1, runAsGroup: 1, fsGroup: 2}}
  volume: {secret: {secretName: s, defaultMode: 0400}}
  expect: [error field-misplaced]
  says: [the pod's securityContext]
- {case: a container's field on the pod, security: {readOnlyRootFilesystem: true}, expect: [error field-misplaced], says: ["securityContext.readOnlyRootFilesystem"]}
- {case: a mode on a mount, volume: {secret: {secretName: s}}, mount: {defaultMode: 0400}, expect: [error field-misplaced]}
- {case: a mode beside the source, volume: {secret: {secretName: s}, defaultMode: 0400}, expect: [error field-misplaced]}
- {case: a mode on one projected source, volume: {projected: {sources: [{secret: {name: s, defaultMode: 0400}}]}}, expect: [error field-misplaced]}
- {case: the wrong case, volume: {secret: {secretName: s, defaultmode: 0400}}, expect: [error field-misplaced], says: [write defaultMode]}
- {case: a field of a later version, volume: {emptyDir: {mode: 0700}}, expect: [error field-misplaced], says: [Kubernetes 1.34]}
- {case: the same in that version, version: "1.37", security: {runAsUser: 0}, volume: {emptyDir: {mode: 0700}}, files: {/v: "0700 0:0 rw"},
   expect: [warning feature-unavailable]}
- case: a security context above the template
  object: {kind: Deployment, metadata: {name: d}, spec: {securityContext: {fsGroup: 1}, template: {spec: {containers: [{name: a}]}}}}
  expect: [error field-misplaced]
