# The pod's own status holds the error. nginx puts a uid between the path and the refusal; root lacks the capability to chown.
# run: explain -f files-crash-nginx-chown.yaml
# holds: any(.findings[]; .severity != "info" and .container == "app" and (tostring | test("/var/cache/nginx") and test("CHOWN|[Cc]apabilit")))
apiVersion: v1
kind: Pod
metadata: {name: app, namespace: apps, uid: 0c0ffee0-0000-4000-8000-000000000001}
spec:
  containers:
  - name: app
    image: example.com/web:1
    securityContext: {runAsUser: 0, capabilities: {drop: [ALL]}}
status:
  phase: Running
  containerStatuses:
  - name: app
    ready: false
    state:
      terminated:
        reason: Error
        exitCode: 1
        message: >-
          nginx: [emerg] chown("/var/cache/nginx/client_temp", 101) failed (1: Operation not permitted)
