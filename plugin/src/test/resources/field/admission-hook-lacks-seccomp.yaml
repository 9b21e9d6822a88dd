# A chart's hook job sets no seccomp profile, in a restricted namespace.
# run: explain -f admission-hook-lacks-seccomp.yaml --given admission-hook-lacks-seccomp.given.yaml
# also-with: --error-file admission-hook-lacks-seccomp.error.txt
# expect: admission-refused
# holds: .workloads[0].admission.allowed == false
# holds: any(.findings[]; .id == "admission-refused" and .severity == "error" and (tostring | test("seccompProfile")))
# fixable: yes
apiVersion: batch/v1
kind: Job
metadata: {name: label-namespace, namespace: apps}
spec:
  template:
    spec:
      restartPolicy: OnFailure
      initContainers:
      - name: webhook-probe-post
        image: curlimages/curl:7.83.1
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          readOnlyRootFilesystem: true
          runAsNonRoot: true
          runAsUser: 1000
          runAsGroup: 999
      containers:
      - name: kubectl-label
        image: openpolicyagent/gatekeeper-crds:v3.10.0
        args: [label, ns, apps]
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          readOnlyRootFilesystem: true
          runAsNonRoot: true
          runAsUser: 1000
          runAsGroup: 999
          seccompProfile: {type: RuntimeDefault}
