# The image's /etc/group lists elasticsearch in group 0, and the runtime adds that group unless the policy is Strict.
# run: explain -f files-elasticsearch-group-0.yaml --images files-elasticsearch-group-0.images.json
# expect-not: file-unreadable
# holds: .workloads[0].containers[0] | .uid == 1000 and any(.groups[]; . == 0)
# holds: any(.workloads[0].containers[0].files[]; .path == "/usr/share/elasticsearch/config/certs/tls.key" and .mode == "0440" and .readable)
# Image facts were read from elastic/dockerfiles, elasticsearch/Dockerfile at v8.19.0.
apiVersion: v1
kind: Secret
metadata: {name: certs, namespace: apps}
stringData: {tls.key: x}
---
apiVersion: v1
kind: Pod
metadata: {name: app, namespace: apps}
spec:
  containers:
  - name: es
    image: docker.elastic.co/elasticsearch/elasticsearch:8.19.0
    volumeMounts: [{name: certs, mountPath: /usr/share/elasticsearch/config/certs}]
  volumes:
  - {name: certs, secret: {secretName: certs, defaultMode: 0440}}
