# The repository is the root of an emptyDir, which is root's, so git under another uid refuses it; safe.directory or a subdirectory cures it.
# run: explain -f files-git-dubious-volume-root.yaml --given files-git-dubious-volume-root.given.yaml --error-file files-git-dubious-volume-root.error.txt
# expect: program-refuses
# expect-not: directory-unwritable
# holds: any(.findings[]; .id == "program-refuses" and .severity != "info" and .path == "/repos")
# holds: any(.workloads[0].containers[0].files[]; .path == "/repos" and .uid == 0 and .writable)
apiVersion: apps/v1
kind: Deployment
metadata: {name: registry, namespace: apps}
spec:
  selector:
    matchLabels: {app: registry}
  template:
    metadata:
      labels: {app: registry}
    spec:
      containers:
      - name: gitops-sync
        image: quay.io/apicurio/apicurio-registry-gitops-sync:3.3.0
        env:
        - {name: APICURIO_GITOPS_WORKSPACE, value: /repos}
        - {name: APICURIO_GITOPS_REPO_DIR, value: .}
        volumeMounts:
        - {name: repos, mountPath: /repos}
      volumes:
      - name: repos
        emptyDir: {}
