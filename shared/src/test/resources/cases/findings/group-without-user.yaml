- {case: even if the container has a user, security: {runAsGroup: 1}, container: {securityContext: {runAsUser: 1}}, expect: [warning group-without-user]}
- {case: on the container alone, container: {securityContext: {runAsGroup: 1}}}

- case: OpenShift does not run containerd
  openshift: true
  security: {runAsGroup: 1001}
