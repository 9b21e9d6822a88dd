# A job lacks runAsNonRoot and a seccomp profile, in a restricted namespace.
# run: explain -f admission-job-not-restricted.yaml --given admission-job-not-restricted.given.yaml --images admission-job-not-restricted.images.json
# also-with: --error-file admission-job-not-restricted.error.txt
# expect: admission-refused
# expect-not: root-conflict
# holds: .workloads[0].admission.allowed == false
# holds: any(.findings[]; .id == "admission-refused" and .severity == "error" and (tostring | test("runAsNonRoot") and test("seccompProfile")))
# holds: .workloads[0].containers[0] | .uid == 65532
# fixable: yes
# Image facts were read from the image's Dockerfile (its USER).
apiVersion: batch/v1
kind: Job
metadata: {name: register, namespace: apps}
spec:
  template:
    spec:
      restartPolicy: OnFailure
      containers:
      - name: register-mgmt-cluster
        image: docker.io/projectsveltos/register-mgmt-cluster:v1.6.0
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
