# An Argo CD hook annotation overrides Helm's, so Skip keeps this Job from being applied.
# run: explain apply --actor system:serviceaccount:apps:deployer --applier argocd -f bindings-argocd-skip.yaml --given bindings-argocd-skip.given.yaml
# expect-not: verb-missing
apiVersion: batch/v1
kind: Job
metadata:
  name: migrate
  namespace: apps
  annotations: {helm.sh/hook: pre-install, argocd.argoproj.io/hook: Skip}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: migrate, image: example.com/migrate:1}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings, namespace: apps}
