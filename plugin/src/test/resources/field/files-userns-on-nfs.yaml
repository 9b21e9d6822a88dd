# A user namespace needs idmapped mounts, which NFS lacks, so the container is never created.
# run: explain -f files-userns-on-nfs.yaml --given files-userns-on-nfs.given.yaml --kubernetes-version 1.36
# also-with: --error-file files-userns-on-nfs.error.txt
# expect: feature-unavailable
# holds: any(.findings[]; .id == "feature-unavailable" and .severity != "info" and (tostring | test("hostUsers") and test("jail")))
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: jail, namespace: apps}
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests: {storage: 8Gi}
  volumeName: share
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: worker, namespace: apps}
spec:
  serviceName: worker
  selector:
    matchLabels: {app: worker}
  template:
    metadata:
      labels: {app: worker}
    spec:
      hostUsers: false
      containers:
      - name: slurmd
        image: example.com/slurm-worker:1
        securityContext: {procMount: Unmasked}
        volumeMounts:
        - {name: jail, mountPath: /mnt/jail}
      volumes:
      - name: jail
        persistentVolumeClaim: {claimName: jail}
