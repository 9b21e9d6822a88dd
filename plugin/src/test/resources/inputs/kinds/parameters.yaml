apiVersion: template.openshift.io/v1
kind: Template
metadata: {name: t}
parameters:
- {name: NAME, value: mongo}
- {name: IMAGE, value: "mongo:8"}
- {name: USER, value: "999"}
objects:
- apiVersion: v1
  kind: Pod
  metadata: {name: "${NAME}"}
  spec:
    securityContext: {fsGroup: 999}
    containers:
    - name: mongod
      image: ${IMAGE}
      args: [--keyFile, /k/key]
      securityContext: {runAsUser: "${{USER}}"}
      volumeMounts:
      - {name: key, mountPath: /k}
    volumes:
    - name: key
      secret: {secretName: "${NAME}", items: [{key: key, path: key}]}
