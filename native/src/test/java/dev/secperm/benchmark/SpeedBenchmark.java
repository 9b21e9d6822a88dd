package dev.secperm.benchmark;

import com.fasterxml.jackson.databind.JsonNode;
import dev.secperm.harness.Cluster;
import dev.secperm.harness.Json;
import dev.secperm.harness.Settings;
import dev.secperm.harness.Shell;
import dev.secperm.kubelet.PodGenerator;
import dev.secperm.live.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Times the binary beside kubectl, and prints the table of docs/performance.md. It passes or fails nothing. */
class SpeedBenchmark {
    private record Cost(double millis, double mebibytes) {
        @Override
        public String toString() {
            return String.format(Locale.ROOT, "%,.0f ms, %.0f MiB", millis, mebibytes);
        }
    }

    private static final String ROW = "| %s | %s | %s | %.2f | %.2f |%n";

    private final StringBuilder table =
            new StringBuilder("| Work | secperm | kubectl | Time ratio | Memory ratio |\n|---|---|---|---|---|\n");

    @TempDir
    Path folder;

    @Test
    void measure() throws IOException {
        try (Cluster cluster = Fixtures.withDemo()) {
            Shell shell = cluster.shell().at(folder);
            String pod = "pod demo -n " + cluster.namespace();
            compareOnFile(
                    shell, "The MongoDB chart", Path.of(Settings.required("charts"), "bitnami-mongodb.yaml"), 100);
            compare(shell, "A live pod", "explain " + pod, "kubectl get " + pod + " -o json", 100);
            Cost small = compareOnFile(shell, "1,000 pods", pods(1_000), 15);
            Cost large = compareOnFile(shell, "10,000 pods", pods(10_000), 5);
            table.append(String.format(
                    Locale.ROOT,
                    "%nTen times the pods cost %.1f times the time and %.1f times the memory.%n",
                    large.millis / small.millis,
                    large.mebibytes / small.mebibytes));
        }
        Files.writeString(Path.of("target/benchmark.md"), table);
        System.out.print(table);
    }

    private Path pods(int count) throws IOException {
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

    private Cost compareOnFile(Shell shell, String work, Path file, int runs) throws IOException {
        return compare(shell, work, "explain -f " + file, "kubectl label --local -f " + file + " a=b -o json", runs);
    }

    private Cost compare(Shell shell, String work, String arguments, String peer, int runs) throws IOException {
        List<String> commands = List.of(Settings.required("binary") + " " + arguments + " --fail-on never", peer);
        shell.run(
                        "hyperfine",
                        "--shell=none",
                        "--output=pipe",
                        "--warmup=2",
                        "--runs=" + runs,
                        "--export-json=times.json",
                        commands.get(0),
                        peer)
                .exits(0);
        JsonNode times =
                Json.parse(Files.readString(folder.resolve("times.json"))).get("results");
        List<Cost> costs = IntStream.range(0, 2)
                .mapToObj(
                        i -> new Cost(times.get(i).get("median").asDouble() * 1000, peakMemory(shell, commands.get(i))))
                .toList();
        Cost ours = costs.get(0);
        Cost theirs = costs.get(1);
        table.append(String.format(
                Locale.ROOT, ROW, work, ours, theirs, ours.millis / theirs.millis, ours.mebibytes / theirs.mebibytes));
        return ours;
    }

    /** hyperfine's own figure is the peak of all that it has run so far, so GNU time is asked instead. */
    private static double peakMemory(Shell shell, String command) {
        return IntStream.range(0, 3)
                .mapToDouble(
                        run -> Double.parseDouble(shell.run("sh", "-c", "env time -f %M " + command + " >/dev/null")
                                        .exits(0)
                                        .err()
                                        .strip())
                                / 1024)
                .sorted()
                .toArray()[1];
    }
}
