# ssh takes its home from /etc/passwd and not from HOME, so root still finds and refuses /root/.ssh/id_ed25519.
# run: explain -f files-ssh-ignores-home.yaml --images files-ssh-ignores-home.images.json
# expect: program-refuses
# expect-not: user-unlisted
# holds: any(.findings[]; .id == "program-refuses" and .severity != "info" and .path == "/root/.ssh/id_ed25519")
# fixable: yes
# Image facts were read from Debian's standard accounts; the image itself is made up.
apiVersion: v1
kind: Secret
metadata: {name: key, namespace: apps}
stringData: {id_ed25519: x}
---
apiVersion: v1
kind: Pod
metadata: {name: app, namespace: apps}
spec:
  securityContext: {runAsUser: 0}
  containers:
  - name: app
    image: example.com/ssh:1
    command: [ssh, git@example.com]
    env: [{name: HOME, value: /tmp}]
    volumeMounts: [{name: key, mountPath: /root/.ssh}]
  volumes:
  - {name: key, secret: {secretName: key}}
