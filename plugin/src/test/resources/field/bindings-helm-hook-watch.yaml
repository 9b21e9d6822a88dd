# Helm waits for a hook Job by list and watch. Seen with Helm 4.2.0 on 1.34.3.
# run: explain apply --actor system:serviceaccount:apps:deployer --applier helm -f bindings-helm-hook-watch.yaml --given bindings-helm-hook-watch.given.yaml
# expect: verb-missing
apiVersion: batch/v1
kind: Job
metadata:
  name: migrate
  namespace: apps
  annotations: {helm.sh/hook: pre-install}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: migrate, image: example.com/migrate:1}]
