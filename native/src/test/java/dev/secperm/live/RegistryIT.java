package dev.secperm.live;

import static org.assertj.core.api.Assertions.assertThat;

import dev.secperm.harness.Cluster;
import dev.secperm.harness.Json;
import dev.secperm.harness.Lane;
import dev.secperm.harness.NeedsCluster;
import dev.secperm.harness.OciLayout;
import dev.secperm.harness.RealRegistry;
import dev.secperm.harness.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceLock;

/** A real registry, and a real pod's pull secret. */
@ResourceLock(Lane.CLUSTER)
@NeedsCluster
@EnabledIfSystemProperty(named = "secperm.programs", matches = ".+")
class RegistryIT {
    @Test
    void aWorkloadsImageIsReadWithItsPullSecretForItsNodesAndSaved(@TempDir Path folder)
            throws IOException, InterruptedException {
        try (Cluster cluster = new Cluster();
                RealRegistry registry = new RealRegistry(folder, true)) {
            registry.push(
                    new OciLayout()
                            .add(Json.yaml("{name: linux/arm64, config: {User: '64', Cmd: [sleep]}}"))
                            .add(Json.yaml("{name: linux/amd64, config: {User: '1000', Cmd: [touch, /bin/x]}}"))
                            .index("1", "linux/arm64", "linux/amd64"),
                    "team/app");
            cluster.kubectl(
                    "create",
                    "secret",
                    "docker-registry",
                    "pull",
                    "--docker-server=" + registry.host(),
                    "--docker-username=me",
                    "--docker-password=hunter2");
            String workload = """
                    {apiVersion: apps/v1, kind: Deployment, metadata: {name: app}, spec: {replicas: 0, selector: {matchLabels: {a: b}}, template: {
                     metadata: {labels: {a: b}}, spec: {imagePullSecrets: [{name: pull}], containers: [{name: c, image: '%s/team/app:1'}]}}}}
                    """.formatted(registry.host());
            cluster.apply(workload);
            String uid = ".workloads[0].containers[0].uid";

            assertThat(cluster.explain("deploy/app", "--pull").exits(0).err()).contains("wants a login");
            assertThat(cluster.explain("deploy/app", "--pull", "--pull-secrets", "-o", "json")
                            .exits(1)
                            .texts(uid))
                    .containsExactly("1000");
            assertThat(cluster.explain("deploy/app", "--pull", "--pull-secrets", "--platform=arm64", "-o", "json")
                            .exits(0)
                            .texts(uid))
                    .containsExactly("64");

            String saved = cluster.shell()
                    .secpermOnce("snapshot", "-n", cluster.namespace(), "--pull", "--pull-secrets")
                    .exits(0)
                    .out();
            Files.writeString(folder.resolve("saved.yaml"), saved);
            assertThat(saved).doesNotContain("hunter2", "bWU6aHVudGVyMg");
            assertThat(Shell.in(folder)
                            .reading("---\n" + workload)
                            .secperm(
                                    "explain",
                                    "-f",
                                    "-",
                                    "-n",
                                    cluster.namespace(),
                                    "--given",
                                    "saved.yaml",
                                    "-o",
                                    "json")
                            .exits(1)
                            .findings())
                    .containsExactly("directory-unwritable");
        }
    }
}
