# A dynamic EFS access point imposes its own ids, whatever the securityContext says, and refuses even root's chown.
# uid and gid on the class cure it.
# run: explain -f files-efs-dynamic-volume.yaml --given files-efs-dynamic-volume.given.yaml
# holds: any(.findings[]; .severity != "info" and .volume == "data" and (tostring | test("access.?point|efs-ap"; "i")))
# holds: [.workloads[0].containers[].files[] | select(.path | startswith("/atlantis-data"))] | length > 0 and all(.uid != 1000)
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data, namespace: apps}
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests: {storage: 8Gi}
  storageClassName: efs
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: atlantis, namespace: apps}
spec:
  serviceName: atlantis
  selector:
    matchLabels: {app: atlantis}
  template:
    metadata:
      labels: {app: atlantis}
    spec:
      securityContext: {runAsUser: 1000, fsGroup: 1000, fsGroupChangePolicy: Always}
      initContainers:
      - name: own
        image: busybox:1.36
        command: [chown, -R, '1000:1000', /atlantis-data]
        securityContext: {runAsUser: 0}
        volumeMounts:
        - {name: data, mountPath: /atlantis-data}
      containers:
      - name: atlantis
        image: ghcr.io/runatlantis/atlantis:v0.26.0
        args: [server]
        env:
        - {name: ATLANTIS_DATA_DIR, value: /atlantis-data}
        volumeMounts:
        - {name: data, mountPath: /atlantis-data}
      volumes:
      - name: data
        persistentVolumeClaim: {claimName: data}
