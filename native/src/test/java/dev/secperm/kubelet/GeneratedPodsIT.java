package dev.secperm.kubelet;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.secperm.harness.Cluster;
import dev.secperm.harness.Json;
import dev.secperm.harness.Lane;
import dev.secperm.harness.NeedsCluster;
import dev.secperm.harness.Result;
import dev.secperm.harness.Settings;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Predicts the files of generated pods, then runs the pods on a real kubelet. */
@ResourceLock(Lane.CLUSTER)
@NeedsCluster
class GeneratedPodsIT {
    @AutoClose
    private static Cluster cluster;

    private static String manifests;
    private static final Map<String, String> LOGS = new HashMap<>();

    @BeforeAll
    static void runThePods() {
        cluster = new Cluster();
        PodGenerator generator = new PodGenerator(Long.parseLong(Settings.required("seed")));
        List<ObjectNode> pods = IntStream.range(0, Integer.parseInt(Settings.required("pods")))
                .mapToObj(i -> generator.pod("p" + i))
                .toList();
        manifests = cluster.fill(Json.list(PodGenerator.SOURCES) + "\n" + Json.list(pods));

        pods.forEach(pod -> containers(pod).forEach(Probe::install));
        cluster.apply(Json.list(PodGenerator.SOURCES));
        cluster.apply(Json.list(pods));
        cluster.await("pods", "[.items[].status.phase == \"Succeeded\"] | all");
        for (ObjectNode pod : pods) {
            String name = pod.at("/metadata/name").asText();
            containers(pod).stream()
                    .map(container -> container.get("name").asText())
                    .forEach(container ->
                            LOGS.put(name + "/" + container, cluster.kubectl("logs", name, "-c", container)));
        }
    }

    @Test
    void everyPredictionIsWhatTheContainerSaw() {
        assertThat(differences(
                        cluster.shell().reading(manifests).secperm(arguments().toArray(String[]::new))))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        volumes/FsGroupPass  | READ_ONLY(0440,                | READ_ONLY(0400,
        volumes/FsGroupPass  | WRITABLE(0660, 02770)          | WRITABLE(0660, 0770)
        access/Access        | uid == 0 ? byBits.or           | uid == 1 ? byBits.or
        identity/Identities  | if (fsGroup != null)           | if (fsGroup != null && fsGroup.value() == 0)
        """)
    void aBrokenRuleIsCaught(String type, String right, String wrong, @TempDir Path folder) throws IOException {
        Path source = Settings.root().resolve("shared/src/main/java/dev/secperm/files/" + type + ".java");
        String jar =
                Settings.root().resolve("plugin/target/kubectl-secperm.jar").toString();
        assertThat(source).content().contains(right);
        Path broken = Files.writeString(
                folder.resolve(source.getFileName()), Files.readString(source).replace(right, wrong));
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(null, null, null, "-proc:none", "-cp", jar, "-d", folder.toString(), broken.toString()))
                .isZero();

        List<String> command = new ArrayList<>(List.of(
                System.getProperty("java.home") + "/bin/java",
                "-cp",
                folder + File.pathSeparator + jar,
                "dev.secperm.plugin.Main"));
        command.addAll(arguments());

        assertThat(differences(cluster.shell().reading(manifests).run(command))).isNotEmpty();
    }

    private static List<String> arguments() {
        return List.of(
                "explain",
                "-f",
                "-",
                "--live",
                "-n",
                cluster.namespace(),
                "--image-user",
                cluster.image() + "=0:0",
                "--fail-on",
                "never",
                "-o",
                "json");
    }

    private static List<String> differences(Result report) {
        List<String> differences = new ArrayList<>();
        Set<String> compared = new HashSet<>();
        for (JsonNode workload : report.exits(0).json().get("workloads")) {
            for (JsonNode container : workload.get("containers")) {
                String name = workload.get("object").asText().split("/")[2] + "/"
                        + container.get("name").asText();
                compared.add(name);
                Probe.differences(container, LOGS.get(name))
                        .forEach(difference -> differences.add(name + " " + difference));
            }
        }
        assertThat(compared).isEqualTo(LOGS.keySet());
        return differences;
    }

    private static List<JsonNode> containers(JsonNode pod) {
        return Json.query(pod, ".spec | (.initContainers // [])[], .containers[]");
    }
}
