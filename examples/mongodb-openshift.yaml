# This works elsewhere, as root. On OpenShift the SCC assigns a uid and an fsGroup, and mongod refuses its key file.
# run: explain -f mongodb-openshift.yaml --openshift
# expect: program-refuses
# holds: .workloads[0].admission.policy == "SecurityContextConstraints//restricted-v2"
apiVersion: apps/v1
kind: Deployment
metadata:
  name: mongo
spec:
  selector:
    matchLabels: {app: mongo}
  template:
    metadata:
      labels: {app: mongo}
    spec:
      containers:
      - name: mongod
        image: mongo:8
        command: [mongod, --replSet, main, --keyFile, /etc/mongo/keyfile]
        volumeMounts:
        - {name: key, mountPath: /etc/mongo, readOnly: true}
      volumes:
      - name: key
        secret:
          secretName: replica-key
          defaultMode: 256
