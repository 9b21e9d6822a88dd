podSecurityContext: {}
tlsMode: 0440
