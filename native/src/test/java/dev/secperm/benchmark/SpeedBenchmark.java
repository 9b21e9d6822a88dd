package dev.secperm.benchmark;

import dev.secperm.harness.Cluster;
import dev.secperm.harness.Json;
import dev.secperm.harness.Settings;
import dev.secperm.kubelet.PodGenerator;
import dev.secperm.live.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

/** Times the binary on files and on one pod, and prints a table of docs/performance.md. It passes or fails nothing. */
@Isolated
class SpeedBenchmark {
    @TempDir
    Path folder;

    @Test
    void measure() throws IOException {
        try (Cluster cluster = Fixtures.withDemo()) {
            Comparison table = new Comparison(cluster.shell().at(folder));
            String pod = "pod demo -n " + cluster.namespace();
            onFile(table, "The MongoDB chart", Path.of(Settings.required("charts"), "bitnami-mongodb.yaml"), 100);
            table.add("A live pod", "explain " + pod, "kubectl get " + pod + " -o json", 100);
            table.noteGrowth(
                    onFile(table, "1,000 pods in a file", pods(1_000), 15),
                    onFile(table, "10,000 pods in a file", pods(10_000), 5));
            onFile(table, "10,000 pods that are alike and have one fault", alikePods(), 5);
            onFile(table, "500 releases of public charts", releases(500), 5);
            table.noteRefusal(
                    "a file of 200 MiB", Files.writeString(folder.resolve("large.yaml"), "a: b\n".repeat(40 << 20)));
            table.noteRefusal(
                    "a million levels of nesting",
                    Files.writeString(folder.resolve("deep.yaml"), "[".repeat(1_000_000)));
            table.noteRefusal(
                    "aliases that expand to 10^30 values",
                    Files.writeString(
                            folder.resolve("laughs.yaml"),
                            IntStream.range(0, 30)
                                    .mapToObj(i -> "a" + (i + 1) + ": &a" + (i + 1) + " ["
                                            + ("*a" + i + ", ").repeat(10) + "]\n")
                                    .collect(Collectors.joining("", "a0: &a0 x\n", ""))));
            table.noteRefusal(
                    "a CEL expression of 10^12 steps",
                    Files.writeString(
                            folder.resolve("cel.yaml"),
                            "---\n{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c, image: x}]}}\n---\n{apiVersion: secperm.dev/v1alpha1, kind: Mutation, metadata: {name: m}, spec: {location: spec.hostname, set: x, when: '"
                                    + "[0,1,2,3,4,5,6,7,8,9].all(x, ".repeat(12) + "x >= 0" + ")".repeat(12) + "'}}"));
            table.print("benchmark.md");
        }
    }

    private static Path pods(int count) throws IOException {
        PodGenerator generator = new PodGenerator(1);
        List<String> images = List.of("mongo:8", "postgres:17", "example.com/app:1", "bitnami/redis:7");
        String yaml = Stream.concat(
                        PodGenerator.SOURCES.stream(), IntStream.range(0, count).mapToObj(i -> generator.pod("p" + i)))
                .map(object -> Json.toYaml(object)
                        .replace("$NS", "pods")
                        .replace("$IMAGE", images.get(object.toString().length() % images.size())))
                .collect(Collectors.joining());
        return Files.writeString(Path.of("target/pods-" + count + ".yaml").toAbsolutePath(), yaml);
    }

    private static Path alikePods() throws IOException {
        String pod = Json.toYaml(Json.yaml("""
            {apiVersion: v1, kind: Pod, metadata: {name: NAME}, spec: {securityContext: {runAsUser: 999, runAsGroup: 999, fsGroup: 999},
             containers: [{name: mongod, image: "mongo:8", args: [--keyFile, /key/file], volumeMounts: [{name: key, mountPath: /key}]}],
             volumes: [{name: key, secret: {secretName: key, defaultMode: 256}}]}}"""));
        return Files.writeString(
                Path.of("target/pods-alike.yaml").toAbsolutePath(),
                IntStream.range(0, 10_000)
                        .mapToObj(i -> pod.replace("NAME", "p" + i))
                        .collect(Collectors.joining()));
    }

    /** The charts in turn, each release in a namespace of its own. */
    private static Path releases(int count) throws IOException {
        List<String> charts = new ArrayList<>();
        try (Stream<Path> files = Files.list(Path.of(Settings.required("charts")))) {
            for (Path chart : files.sorted().toList()) {
                charts.add("\n---\n" + Files.readString(chart));
            }
        }
        return Files.writeString(
                Path.of("target/releases.yaml").toAbsolutePath(),
                IntStream.range(0, count)
                        .mapToObj(i -> charts.get(i % charts.size()).replaceAll("(?m)^( +namespace:) .*", "$1 n" + i))
                        .collect(Collectors.joining()));
    }

    private static Comparison.Cost onFile(Comparison table, String work, Path file, int runs) throws IOException {
        return table.add(work, "explain -f " + file, "kubectl label --local -f " + file + " a=b -o json", runs);
    }
}
