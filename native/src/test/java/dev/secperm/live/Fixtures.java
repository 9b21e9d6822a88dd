package dev.secperm.live;

import dev.secperm.harness.Cluster;

/** Objects that several live tests and the benchmark need. */
public final class Fixtures {
    /** Pod {@code demo}, whose 0400 secret comes out 0440, and an account {@code viewer} with only the view role. */
    public static final String DEMO = """
        apiVersion: v1
        kind: Secret
        metadata: {name: key}
        stringData: {keyfile: hunter2}
        ---
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: settings}
        data: {app.conf: quiet}
        ---
        apiVersion: v1
        kind: PersistentVolume
        metadata: {name: $NS}
        spec:
          capacity: {storage: 1Gi}
          accessModes: [ReadWriteOnce]
          hostPath: {path: /var/lib/$NS, type: DirectoryOrCreate}
        ---
        apiVersion: v1
        kind: PersistentVolumeClaim
        metadata: {name: data}
        spec:
          storageClassName: ""
          volumeName: $NS
          accessModes: [ReadWriteOnce]
          resources: {requests: {storage: 1Gi}}
        ---
        apiVersion: v1
        kind: Pod
        metadata: {name: demo, labels: {app: demo}}
        spec:
          securityContext: {runAsUser: 999, runAsGroup: 999, fsGroup: 2000}
          containers:
          - name: app
            image: $IMAGE
            imagePullPolicy: IfNotPresent
            command: [sleep, "3600"]
            volumeMounts:
            - {name: key, mountPath: /etc/key}
            - {name: settings, mountPath: /etc/app}
            - {name: data, mountPath: /data}
          volumes:
          - {name: key, secret: {secretName: key, defaultMode: 256}}
          - {name: settings, configMap: {name: settings}}
          - {name: data, persistentVolumeClaim: {claimName: data}}
        ---
        apiVersion: v1
        kind: ServiceAccount
        metadata: {name: viewer}
        ---
        apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: viewer}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
        subjects:
        - {kind: ServiceAccount, name: viewer, namespace: $NS}
        - {kind: User, name: viewer, apiGroup: rbac.authorization.k8s.io}
        """;

    private Fixtures() {}

    public static Cluster withDemo() {
        Cluster cluster = new Cluster();
        cluster.apply(DEMO);
        cluster.awaitRunning("demo");
        return cluster;
    }

    /** A jq expression for {@code MODE UID:GID} of a path in the first container of a report. */
    public static String stat(String path) {
        return ".workloads[0].containers[0].files[] | select(.path == \"" + path
                + "\") | \"\\(.mode) \\(.uid):\\(.gid)\"";
    }
}
