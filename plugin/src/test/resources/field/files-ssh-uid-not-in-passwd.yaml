# ssh exits when its uid has no passwd entry, whatever the modes are.
# run: explain -f files-ssh-uid-not-in-passwd.yaml --images files-ssh-uid-not-in-passwd.images.json
# also-with: --error-file files-ssh-uid-not-in-passwd.error.txt
# expect: user-unlisted
# holds: any(.findings[]; .id == "user-unlisted" and .severity != "info" and .container == "step-clone" and (tostring | test("65532")))
# Image facts were read from the report; the image has no Dockerfile.
apiVersion: v1
kind: Secret
metadata: {name: git-ssh, namespace: apps}
stringData: {id_rsa: placeholder, known_hosts: placeholder}
---
apiVersion: v1
kind: Pod
metadata: {name: clone, namespace: apps}
spec:
  containers:
  - name: step-clone
    image: ghcr.io/tektoncd-catalog/git-clone:v1.1.0
    command: [sh, -ec, 'cp -RL /workspace/ssh-directory /home/git/.ssh; chmod 400 /home/git/.ssh/id_rsa; git clone git@git.example.com:team/app.git
        /workspace/output/app']
    env:
    - {name: HOME, value: /home/git}
    securityContext: {runAsNonRoot: true, runAsUser: 65532}
    volumeMounts:
    - {name: home, mountPath: /home/git}
    - {name: ssh, mountPath: /workspace/ssh-directory}
    - {name: output, mountPath: /workspace/output}
  volumes:
  - name: home
    emptyDir: {}
  - name: ssh
    secret: {secretName: git-ssh}
  - name: output
    emptyDir: {}
