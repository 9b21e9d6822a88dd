package dev.secperm.benchmark;

import dev.secperm.harness.Growth;
import dev.secperm.harness.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

/** Gives the cost of ten times the input along each axis, and prints a table of docs/performance.md. It passes or fails nothing. */
@Isolated
class GrowthBenchmark {
    private static final List<Map.Entry<String, Integer>> AXES = List.of(
            Map.entry("workloads", 100),
            Map.entry("roles", 20),
            Map.entry("containers", 6),
            Map.entry("volumes", 10),
            Map.entry("items", 30),
            Map.entry("subpaths", 20),
            Map.entry("policies", 20),
            Map.entry("mounts-times-items", 30));

    @Test
    void measure(@TempDir Path folder) throws IOException {
        StringBuilder table = new StringBuilder(
                "| Command and axis | Small | Ten times that | Time ratio | Memory ratio |\n|---|---|---|---|---|\n");
        for (Map.Entry<String, Integer> axis : AXES) {
            List<Path> files = List.of(
                    Files.writeString(folder.resolve("small.json"), Growth.manifests(axis.getKey(), axis.getValue())),
                    Files.writeString(
                            folder.resolve("large.json"), Growth.manifests(axis.getKey(), 10 * axis.getValue())));
            for (String command : List.of("explain", "fix")) {
                List<Comparison.Cost> costs = new Comparison(Shell.in(folder)).ofEach(command, files);
                table.append(String.format(
                        Locale.ROOT,
                        "| `%s`, %d %s | %s | %s | %.1f | %.1f |%n",
                        command,
                        axis.getValue(),
                        axis.getKey(),
                        costs.get(0),
                        costs.get(1),
                        costs.get(1).millis() / costs.get(0).millis(),
                        costs.get(1).mebibytes() / costs.get(0).mebibytes()));
            }
        }
        Files.writeString(Path.of("target/growth.md"), table);
        System.out.print(table);
    }
}
