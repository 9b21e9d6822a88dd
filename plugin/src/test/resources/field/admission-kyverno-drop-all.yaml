# A Kyverno policy wants every container to drop ALL, and the chart's hook job does not.
# needs: kyverno
# run: explain -f admission-kyverno-drop-all.yaml --given admission-kyverno-drop-all.given.yaml
# also-with: --error-file admission-kyverno-drop-all.error.txt
# expect: admission-refused
# holds: .workloads[0].admission.allowed == false
# holds: .notEvaluated == []
# holds: any(.findings[]; .id == "admission-refused" and .severity == "error" and (tostring | test("disallow-capabilities-strict")))
# fixable: yes
apiVersion: batch/v1
kind: Job
metadata: {name: admission-create, namespace: apps}
spec:
  template:
    spec:
      restartPolicy: OnFailure
      securityContext: {runAsNonRoot: true, runAsUser: 2000, fsGroup: 2000}
      containers:
      - name: create
        image: registry.k8s.io/ingress-nginx/kube-webhook-certgen:v1.3.0
        args: [create]
        securityContext: {allowPrivilegeEscalation: false}
