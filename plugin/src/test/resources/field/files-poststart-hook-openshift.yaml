# A postStart hook chowns a file to another user, which an assigned uid may not do, so the container is killed.
# run: explain -f files-poststart-hook-openshift.yaml --given files-poststart-hook-openshift.given.yaml --images files-poststart-hook-openshift.images.json
# also-with: --error-file files-poststart-hook-openshift.error.txt
# expect: directory-unwritable
# expect-not: admission-refused
# holds: any(.findings[]; .id == "directory-unwritable" and .severity != "info" and .container == "atlantis" and (.path // "" | startswith("/home/atlantis")) and (tostring | test("chown")))
# fixable: yes
# Image facts were read from the Dockerfile of runatlantis/atlantis's base image; the account's numbers are the usual ones.
apiVersion: v1
kind: Secret
metadata: {name: gitconfig, namespace: apps}
stringData: {gitconfig: placeholder}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: atlantis, namespace: apps}
spec:
  serviceName: atlantis
  selector:
    matchLabels: {app: atlantis}
  template:
    metadata:
      labels: {app: atlantis}
    spec:
      containers:
      - name: atlantis
        image: ghcr.io/runatlantis/atlantis:v0.17.5
        args: [server]
        lifecycle:
          postStart:
            exec:
              command: [/bin/sh, -c, cd /home/atlantis && cp /etc/secret-gitconfig/gitconfig .gitconfig && chown atlantis /home/atlantis/.gitconfig]
        volumeMounts:
        - {name: gitconfig, mountPath: /etc/secret-gitconfig, readOnly: true}
      volumes:
      - name: gitconfig
        secret: {secretName: gitconfig}
