# The author's own fsGroup already made this file 0440, and no program minds. Swapping it for the SCC's changes nothing, so the fix
# must not add an init container and stop the Secret from rotating.
# run: fix --openshift --unsafe -f files-openshift-needless-copy.yaml
# expect: admission-refused
# holds: (.fixes | length > 0) and all(.fixes[]; .summary | test("private copy") | not)
apiVersion: apps/v1
kind: Deployment
metadata: {name: ledger, namespace: apps}
spec:
  selector: {matchLabels: {app: ledger}}
  template:
    metadata: {labels: {app: ledger}}
    spec:
      securityContext: {runAsUser: 1500, fsGroup: 1500}
      containers:
      - name: ledger
        image: example.com/ledger:1
        volumeMounts: [{name: login, mountPath: /login}]
      volumes:
      - name: login
        secret: {secretName: login, defaultMode: 0400, items: [{key: word, path: word}]}
