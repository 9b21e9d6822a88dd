# The manifest asks for 0400, and ssh finds 0440. Only an fsGroup does that, and only the mesh's injector can have added one.
# run: explain -f admission-istio-fsgroup.yaml --given admission-istio-fsgroup.given.yaml --error-file admission-istio-fsgroup.error.txt
# expect-not: file-unreadable
# holds: any(.notEvaluated[]; .object == "MutatingWebhookConfiguration//istio-sidecar-injector" and .mutates)
# holds: any(.findings[]; (.id | IN("program-refuses", "access-denied")) and .severity != "info" and .path == "/root/.ssh/id_rsa" and (tostring | test("istio-sidecar-injector")))
apiVersion: v1
kind: Secret
metadata: {name: deploy-key, namespace: apps}
stringData: {id_rsa: placeholder}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: git, namespace: apps}
spec:
  selector:
    matchLabels: {app: git}
  template:
    metadata:
      labels: {app: git}
    spec:
      securityContext: {runAsUser: 0}
      containers:
      - name: git
        image: alpine/git:v2.30.2
        command: [sh, -c, ssh -i /root/.ssh/id_rsa git@git.example.com]
        volumeMounts:
        - {name: key, mountPath: /root/.ssh}
      volumes:
      - name: key
        secret: {secretName: deploy-key, defaultMode: 256}
