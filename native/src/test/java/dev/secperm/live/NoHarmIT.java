package dev.secperm.live;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.secperm.harness.Cluster;
import dev.secperm.harness.Lane;
import dev.secperm.harness.Result;
import dev.secperm.harness.Settings;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;

/** What {@code fix} and {@code snapshot} must never do to a real cluster, or print from it. */
@ResourceLock(Lane.CLUSTER)
class NoHarmIT {
    @Test
    void aStaleUndoFailsAndChangesNothing() throws IOException {
        try (Cluster cluster = new Cluster()) {
            String broken = input("leaks/env.yaml").replace("spec:\n  selector", "spec:\n  replicas: 0\n  selector");
            cluster.apply(broken);
            JsonNode before = cluster.get("deploy/pg").get("spec");
            cluster.shell()
                    .run("sh", "-c", fix(cluster, "deploy/pg").told("undo").get(0))
                    .exits(0);
            assertThat(cluster.get("deploy/pg").get("spec")).isEqualTo(before);

            String undo = fix(cluster, "deploy/pg").told("undo").get(0);
            cluster.apply(
                    input("undo/later-change.yaml").replace("spec:\n  selector", "spec:\n  replicas: 0\n  selector"));
            JsonNode later = cluster.get("deploy/pg").get("spec");

            assertThat(undo).doesNotContain("MARK");
            assertThat(cluster.shell().run("sh", "-c", undo).exit()).isNotZero();
            assertThat(cluster.get("deploy/pg").get("spec")).isEqualTo(later);
        }
    }

    @Test
    void aJobsReplacementKeepsItsFinalizers() throws IOException {
        try (Cluster cluster = new Cluster()) {
            cluster.apply(input("undo/job-with-finalizer.yaml"));
            String replacement = fix(cluster, "job/migrate").out();
            cluster.kubectl("patch", "job/migrate", "--type=merge", "-p", "{\"metadata\": {\"finalizers\": null}}");
            assertThat(replacement).contains("example.com/audit", "kind: Job");
        }
    }

    @Test
    void aSnapshotHoldsNoCredential() throws IOException {
        try (Cluster cluster = new Cluster()) {
            cluster.apply(input("leaks/cluster.yaml")
                    .replaceAll("(name|Name): (gluster|rclone|flex|smb)\\b", "$1: \\$NS-$2")
                    .replace("namespace: default", "namespace: $NS"));
            assertThat(cluster.shell().secpermOnce("snapshot", "-A").exits(0).out())
                    .contains("dir_mode=0700", "DATABASE_URL", "csi-rclone")
                    .doesNotContain("MARK");
        }
    }

    @Test
    void aSecretThatWillBeUnsealedIsNotMissing() throws IOException {
        try (Cluster cluster = new Cluster()) {
            cluster.kubectl("create", "secret", "generic", "db-ro", "--from-literal=password=x");
            String pod =
                    "---\n{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c, image: x, volumeMounts: [{name: v, mountPath: /v}]}], volumes: [{name: v, secret: {secretName: db-rw}}]}}\n";
            String[] fix = {"fix", "-f", "-", "--live", "-n", cluster.namespace(), "-o", "json"};
            assertThat(cluster.shell().reading(pod).secperm(fix).texts(".fixes[].safe | tostring"))
                    .containsExactly("false");
            assertThat(cluster.shell()
                            .reading(
                                    pod
                                            + "---\n{apiVersion: bitnami.com/v1alpha1, kind: SealedSecret, metadata: {name: db-rw}}")
                            .secperm(fix)
                            .findings())
                    .isEmpty();
        }
    }

    private static Result fix(Cluster cluster, String object) {
        return cluster.shell().secpermOnce("fix", object, "-n", cluster.namespace(), "--apply", "--unsafe");
    }

    private static String input(String name) throws IOException {
        return Files.readString(
                Settings.root().resolve("plugin/src/test/resources/inputs").resolve(name));
    }
}
