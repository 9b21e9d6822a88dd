package dev.secperm.kubelet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.secperm.harness.Cluster;
import dev.secperm.harness.Lane;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a real kubelet does to a volume that already holds a private file. */
@ResourceLock(Lane.CLUSTER)
class PersistentVolumeIT {
    private static final String POD = """
        apiVersion: v1
        kind: Pod
        metadata: {name: %s}
        spec:
          restartPolicy: Never
          securityContext: %s
          volumes: [{name: data, %s}]
          containers:
          - {name: app, image: $IMAGE, imagePullPolicy: IfNotPresent, command: [sh, -c, '%s'], volumeMounts: [{name: data, mountPath: /data}],
             env: [{name: TRAEFIK_CERTIFICATESRESOLVERS_LE_ACME_STORAGE, value: /data/acme.json}]}
        """;
    private static final String VOLUME = """
        apiVersion: v1
        kind: PersistentVolume
        metadata: {name: $NS}
        spec:
          capacity: {storage: 1Gi}
          accessModes: [ReadWriteOnce]
          local: {path: /var/lib/$NS}
          nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/os, operator: Exists}]}]}}
        ---
        apiVersion: v1
        kind: PersistentVolumeClaim
        metadata: {name: data}
        spec: {storageClassName: "", volumeName: $NS, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
        """;

    @ParameterizedTest
    @CsvSource({"Always, 660", "OnRootMismatch, 600"})
    void theNextMountWidensAPrivateFileExactlyWhenThatIsPredicted(String policy, String modeAfterRemount) {
        try (Cluster cluster = new Cluster()) {
            String security = "{runAsUser: 999, fsGroup: 2000, fsGroupChangePolicy: " + policy + "}";
            String claim = "persistentVolumeClaim: {claimName: data}";
            run(cluster, "prepare", "{}", "hostPath: {path: /var/lib/$NS, type: DirectoryOrCreate}", "true");
            cluster.apply(VOLUME);
            run(cluster, "first", security, claim, "umask 077; touch /data/acme.json");

            String seen = run(cluster, "second", security, claim, "stat -c %a /data/acme.json || traefik");

            assertThat(seen).isEqualTo(modeAfterRemount);
            assertThat(cluster.explain("pod", "second", "-o", "json").findings().contains("remount-widens"))
                    .isEqualTo(!seen.equals("600"));
        }
    }

    private static String run(Cluster cluster, String name, String security, String volume, String script) {
        cluster.apply(POD.formatted(name, security, volume, script));
        cluster.await("pod/" + name, ".status.phase == \"Succeeded\"");
        // The kubelet skips the pass while another pod still has a local volume mounted.
        cluster.await(
                "pod/" + name,
                ".status.conditions[] | select(.type == \"PodReadyToStartContainers\") | .status == \"False\"");
        return cluster.kubectl("logs", name).strip();
    }
}
