# Flux neither tries nor applies an object marked ssa: Ignore.
# run: explain apply --actor system:serviceaccount:apps:deployer --applier flux -f bindings-flux-ignored.yaml --given bindings-flux-ignored.given.yaml
# expect-not: verb-missing
apiVersion: v1
kind: Namespace
metadata:
  name: apps
  annotations: {kustomize.toolkit.fluxcd.io/ssa: Ignore}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings, namespace: apps}
