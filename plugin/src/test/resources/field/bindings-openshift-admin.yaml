# OpenShift aggregates its own resources, such as routes and deploymentconfigs, into admin and edit.
# run: explain apply --actor system:serviceaccount:apps:deployer --openshift -f bindings-openshift-admin.yaml --given bindings-openshift-admin.given.yaml
# expect-not: verb-missing
# holds: all(.applies[]; .verdict == "allowed")
apiVersion: route.openshift.io/v1
kind: Route
metadata: {name: web, namespace: apps}
spec:
  to: {kind: Service, name: web}
