# Helm keeps the release in the namespace of -n, whatever namespace the chart's first object names.
# run: explain apply --actor system:serviceaccount:apps:deployer --applier helm -n apps -f bindings-helm-release-namespace.yaml --given bindings-helm-release-namespace.given.yaml
# expect-not: verb-missing
# holds: all(.applies[]; .verdict == "allowed")
apiVersion: v1
kind: ConfigMap
metadata: {name: settings, namespace: monitoring}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings, namespace: apps}
