# An operator makes pods from this resource. secperm need not judge it, but must say that it did not, beside "no findings".
# run: explain -f files-custom-resource-unsaid.yaml
# holds: any(.findings[]; .id == "not-judged" and .object == "Prometheus/apps/main")
apiVersion: monitoring.coreos.com/v1
kind: Prometheus
metadata: {name: main, namespace: apps}
spec:
  securityContext: {runAsUser: 1500}
  storage: {volumeClaimTemplate: {spec: {resources: {requests: {storage: 1Gi}}}}}
---
apiVersion: v1
kind: Pod
metadata: {name: operator, namespace: apps}
spec:
  securityContext: {runAsUser: 1500, runAsGroup: 1500}
  containers: [{name: operator, image: example.com/operator:1}]
