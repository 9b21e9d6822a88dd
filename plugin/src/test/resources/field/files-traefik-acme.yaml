# A new pod finds acme.json at 0660, and Traefik skips its resolver.
# run: explain -f files-traefik-acme.yaml
# also-with: --error-file files-traefik-acme.error.txt
# expect: remount-widens
# expect-not: access-denied
# holds: any(.findings[]; .id == "remount-widens" and .severity != "info" and .path == "/data/acme.json" and (.help | test("OnRootMismatch")))
# fixable: yes
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data, namespace: apps}
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 8Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: traefik, namespace: apps}
spec:
  selector:
    matchLabels: {app: traefik}
  template:
    metadata:
      labels: {app: traefik}
    spec:
      securityContext: {fsGroup: 65532}
      containers:
      - name: traefik
        image: traefik:2.4.8
        args: [--certificatesresolvers.le.acme.storage=/data/acme.json]
        securityContext:
          runAsUser: 65532
          runAsGroup: 65532
          runAsNonRoot: true
          readOnlyRootFilesystem: true
          capabilities:
            drop: [ALL]
        volumeMounts:
        - {name: data, mountPath: /data}
      volumes:
      - name: data
        persistentVolumeClaim: {claimName: data}
