# The key file is declared 0400, fsGroup makes it 0440, and mongod refuses to start.
# run: explain -f mongodb-keyfile.yaml
# expect: program-refuses
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: mongo
  namespace: db
spec:
  serviceName: mongo
  selector:
    matchLabels: {app: mongo}
  template:
    metadata:
      labels: {app: mongo}
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsUser: 999
        runAsGroup: 999
        fsGroup: 999
      containers:
      - name: mongod
        image: mongo:8
        args: [--replSet, main, --keyFile, /etc/mongo/keyfile]
        volumeMounts:
        - {name: key, mountPath: /etc/mongo, readOnly: true}
        - {name: data, mountPath: /data/db}
      volumes:
      - name: key
        secret:
          secretName: replica-key
          defaultMode: 256
      - name: data
        emptyDir: {}
---
apiVersion: v1
kind: Secret
metadata:
  name: replica-key
  namespace: db
stringData:
  keyfile: placeholder
