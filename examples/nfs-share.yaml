# fsGroup does nothing on NFS. Only the server knows who owns the share, so secperm says "unknown".
# run: explain -f nfs-share.yaml
# expect: fsgroup-ignored
# holds: .workloads[0].containers[0].files[] | select(.path == "/uploads") | .writable == null
apiVersion: apps/v1
kind: Deployment
metadata:
  name: gallery
spec:
  selector:
    matchLabels: {app: gallery}
  template:
    metadata:
      labels: {app: gallery}
    spec:
      securityContext: {runAsUser: 1000, runAsGroup: 1000, fsGroup: 1000}
      containers:
      - name: gallery
        image: example.com/gallery:1
        volumeMounts:
        - {name: uploads, mountPath: /uploads}
      volumes:
      - name: uploads
        nfs: {server: files.example.com, path: /exports/uploads}
