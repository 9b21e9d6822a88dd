# The first start works; each remount makes the data directory group-writable, and PostgreSQL refuses it.
# run: explain -f files-crunchy-remount.yaml
# also-with: --error-file files-crunchy-remount.error.txt
# expect: remount-widens
# expect-not: access-denied
# holds: any(.findings[]; .id == "remount-widens" and .severity != "info" and (.path // "" | startswith("/pgdata")) and (.help | test("OnRootMismatch")))
# holds: all(.findings[].help | splits("[.;]\\s"); (test("SELinux|storage server") | not) or test("\\b(not|no|never|cannot|neither|hides?|instead of|rather than)\\b|n't\\b"; "i"))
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
      securityContext: {runAsUser: 26, fsGroup: 26}
      containers:
      - name: database
        image: registry.developers.crunchydata.com/crunchydata/crunchy-postgres:centos8-13.5-0
        command: [patroni, /etc/patroni]
        env:
        - {name: PGDATA, value: /pgdata/pg13}
        volumeMounts:
        - {name: data, mountPath: /pgdata}
      volumes:
      - name: data
        persistentVolumeClaim: {claimName: data}
