# The mode is good octal, but the client sends it as decimal 600. Only the refusal shows that, and writing 384 cures it.
# run: explain -f files-octal-sent-as-decimal.yaml --error-file files-octal-sent-as-decimal.error.txt
# expect: mode-invalid
# holds: any(.findings[]; .id == "mode-invalid" and .severity != "info" and (tostring | test("\\b384\\b")))
apiVersion: v1
kind: Secret
metadata: {name: ssh-key, namespace: apps}
stringData: {id_rsa: placeholder}
---
apiVersion: v1
kind: Pod
metadata: {name: agent, namespace: apps}
spec:
  securityContext: {runAsUser: 0}
  containers:
  - name: jnlp
    image: example.com/agent:1
    volumeMounts:
    - {name: key, mountPath: /etc/agent/keys}
  volumes:
  - name: key
    secret: {secretName: ssh-key, defaultMode: 0600}
