# Azure Files is SMB, which fixes owner and mode at mount: the helper's chown changes nothing, and PostgreSQL cannot chmod its directory.
# mountOptions uid=1001 and dir_mode=0700 cure that.
# run: explain -f files-postgres-azure-files.yaml --given files-postgres-azure-files.given.yaml
# also-with: --error-file files-postgres-azure-files.error.txt
# holds: any(.findings[]; (.id | IN("program-refuses", "directory-unwritable")) and .severity != "info" and (.path // "" | startswith("/bitnami/postgresql")) and (tostring | test("mountOptions|uid=|dir_mode")))
# holds: [.workloads[0].containers[].files[] | select(.path | startswith("/bitnami/postgresql"))] | length > 0 and all(.uid != 1001)
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data, namespace: apps}
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 8Gi}
  storageClassName: azurefile
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: pg, namespace: apps}
spec:
  serviceName: pg
  selector:
    matchLabels: {app: pg}
  template:
    metadata:
      labels: {app: pg}
    spec:
      securityContext: {fsGroup: 1001}
      initContainers:
      - name: init-chmod-data
        image: docker.io/bitnami/bitnami-shell:10
        command: [sh, -c, 'chown -R 1001:1001 /bitnami/postgresql']
        securityContext: {runAsUser: 0}
        volumeMounts:
        - {name: data, mountPath: /bitnami/postgresql}
      containers:
      - name: postgresql
        image: docker.io/bitnami/postgresql:11.11.0-debian-10-r50
        env:
        - {name: PGDATA, value: /bitnami/postgresql/data}
        securityContext: {runAsUser: 1001}
        volumeMounts:
        - {name: data, mountPath: /bitnami/postgresql}
      volumes:
      - name: data
        persistentVolumeClaim: {claimName: data}
