# The binary carries a file capability, and restricted-v2 drops all, so it cannot be executed; adding NET_BIND_SERVICE, which that SCC allows, cures it.
# run: explain -f files-caddy-file-capability.yaml --given files-caddy-file-capability.given.yaml --images files-caddy-file-capability.images.json
# also-with: --error-file files-caddy-file-capability.error.txt
# expect: not-executable
# expect-not: access-denied admission-refused
# holds: any(.findings[]; .id == "not-executable" and .severity != "info" and .path == "/usr/bin/caddy" and (.help | test("NET_BIND_SERVICE"; "i")))
# holds: all(.findings[].help | splits("[.;]\\s"); (test("emptyDir|runAsUser|chmod|chown|run as") | not) or test("\\b(not|no|never|cannot|neither|hides?|instead of|rather than)\\b|n't\\b"; "i"))
# fixable: yes
# Image facts were read from caddyserver/caddy-docker, the Dockerfile of 2.9; the report confirms the capability for 2.11.
apiVersion: apps/v1
kind: Deployment
metadata: {name: caddy, namespace: apps}
spec:
  selector:
    matchLabels: {app: caddy}
  template:
    metadata:
      labels: {app: caddy}
    spec:
      containers:
      - name: caddy
        image: docker.io/library/caddy:2.11.4-alpine
        volumeMounts:
        - {name: data, mountPath: /data}
        - {name: config, mountPath: /config}
      volumes:
      - name: data
        emptyDir: {}
      - name: config
        emptyDir: {}
