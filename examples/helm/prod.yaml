podSecurityContext:
  runAsUser: 1000
  runAsGroup: 1000
