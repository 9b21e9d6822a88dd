# PostgreSQL accepts a key that root owns and its group may read, but not one that everybody may read.
# run: explain -f postgres-tls.yaml
# expect: program-refuses
# holds: .findings[0].help | contains("defaultMode: 0440")
apiVersion: v1
kind: Pod
metadata:
  name: postgres
spec:
  securityContext: {runAsUser: 999, runAsGroup: 999, fsGroup: 999}
  containers:
  - name: postgres
    image: postgres:17
    args: [-c, ssl=on, -c, ssl_cert_file=/tls/tls.crt, -c, ssl_key_file=/tls/tls.key]
    volumeMounts:
    - {name: tls, mountPath: /tls, readOnly: true}
  volumes:
  - name: tls
    secret:
      secretName: postgres-tls
