# helm install NAME CHART --post-renderer secperm [--post-renderer-args --unsafe]
apiVersion: v1
type: postrenderer/v1
name: secperm
version: 0.1.0
runtime: subprocess
runtimeConfig:
  platformCommand:
  - command: kubectl-secperm
    args: [fix, -f, "-", -o, yaml]
