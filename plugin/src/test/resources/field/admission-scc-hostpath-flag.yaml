# When an SCC is stored, hostPath is struck from its volumes unless allowHostDirVolumePlugin is true.
# run: explain -f admission-scc-hostpath-flag.yaml --given admission-scc-hostpath-flag.given.yaml --openshift
# expect: admission-refused
apiVersion: apps/v1
kind: Deployment
metadata: {name: app, namespace: apps}
spec:
  selector:
    matchLabels: {app: app}
  template:
    metadata:
      labels: {app: app}
    spec:
      serviceAccountName: agent
      volumes: [{name: logs, hostPath: {path: /var/log}}]
      containers:
      - name: app
        image: example.com/app:1
