# The chart's ids lie outside the project's range; removing them cures it.
# run: explain -f admission-chart-ids-openshift.yaml --given admission-chart-ids-openshift.given.yaml
# also-with: --error-file admission-chart-ids-openshift.error.txt
# expect: admission-refused
# holds: .workloads[0].admission.allowed == false
# holds: any(.findings[]; .id == "admission-refused" and .severity == "error" and (tostring | test("restricted-v2") and test("fsGroup") and test("runAsUser")))
# fixable: yes
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data, namespace: apps}
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 8Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: ipam, namespace: apps}
spec:
  selector:
    matchLabels: {app: ipam}
  template:
    metadata:
      labels: {app: ipam}
    spec:
      securityContext: {runAsUser: 1000, runAsGroup: 1000, fsGroup: 1000}
      containers:
      - name: f5-ipam-controller
        image: f5networks/f5-ipam-controller:0.1.5
        volumeMounts:
        - {name: data, mountPath: /app/ipamdb}
      volumes:
      - name: data
        persistentVolumeClaim: {claimName: data}
