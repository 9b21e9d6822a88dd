# runAsUser is on the pod and on every container. Removing both, and the fsGroup, gets the pod admitted; secperm says "no fix".
# run: explain --openshift -f files-openshift-shadowed-user.yaml
# expect: admission-refused
# holds: .findings[0].help | test("remove runAsUser")
# fixable: yes
apiVersion: apps/v1
kind: Deployment
metadata: {name: cache, namespace: apps}
spec:
  selector: {matchLabels: {app: cache}}
  template:
    metadata: {labels: {app: cache}}
    spec:
      securityContext: {runAsUser: 1500, fsGroup: 1500}
      containers:
      - {name: cache, image: example.com/cache:1, securityContext: {runAsUser: 1500}}
