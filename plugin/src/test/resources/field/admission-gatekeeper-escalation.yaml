# A Gatekeeper constraint, whose template has a CEL engine, wants allowPrivilegeEscalation: false. The container leaves it unset.
# run: explain -f admission-gatekeeper-escalation.yaml --given admission-gatekeeper-escalation.given.yaml
# also-with: --error-file admission-gatekeeper-escalation.error.txt
# expect: admission-refused
# holds: .workloads[0].admission.allowed == false
# holds: .notEvaluated == []
# holds: any(.findings[]; .id == "admission-refused" and .severity == "error" and (tostring | test("allow-privilege-escalation")))
# fixable: yes
apiVersion: apps/v1
kind: Deployment
metadata: {name: webserver, namespace: apps}
spec:
  selector:
    matchLabels: {app: webserver}
  template:
    metadata:
      labels: {app: webserver}
    spec:
      securityContext: {runAsUser: 50000}
      containers:
      - name: airflow-webserver-container
        image: apache/airflow:2.8.3
        args: [webserver]
