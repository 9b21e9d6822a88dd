package dev.secperm.benchmark;

import com.fasterxml.jackson.databind.JsonNode;
import dev.secperm.harness.Json;
import dev.secperm.harness.Settings;
import dev.secperm.harness.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** A table of the binary's time and memory beside kubectl's. */
final class Comparison {
    record Cost(double millis, double mebibytes) {
        @Override
        public String toString() {
            return String.format(Locale.ROOT, "%,.0f ms, %.0f MiB", millis, mebibytes);
        }
    }

    static final int ROUNDS = 5;

    private final StringBuilder table = new StringBuilder();
    private final StringBuilder notes = new StringBuilder();
    private final Shell shell;

    Comparison(Shell shell) {
        this(shell, "kubectl");
    }

    Comparison(Shell shell, String peer) {
        this.shell = shell;
        table.append("| Work | secperm | " + peer + " | Time ratio | Memory ratio |\n|---|---|---|---|---|\n");
    }

    Cost add(String work, String arguments, String peer, int runs) throws IOException {
        return addCommands(work, Settings.required("binary") + " " + arguments + " --fail-on never", peer, runs);
    }

    Cost addCommands(String work, String own, String peer, int runs) throws IOException {
        List<Cost> costs = measure(List.of(own, peer), 0, runs);
        Cost ours = costs.get(0);
        Cost theirs = costs.get(1);
        table.append(String.format(
                Locale.ROOT,
                "| %s | %s | %s | %.2f | %.2f |%n",
                work,
                ours,
                theirs,
                ours.millis / theirs.millis,
                ours.mebibytes / theirs.mebibytes));
        return ours;
    }

    void noteGrowth(Cost small, Cost large) {
        notes.append(String.format(
                Locale.ROOT,
                "%nTen times the pods cost %.1f times the time and %.1f times the memory.%n",
                large.millis / small.millis,
                large.mebibytes / small.mebibytes));
    }

    void noteRefusal(String what, Path file) throws IOException {
        notes.append("\nRefusing " + what + ": "
                + measure(List.of(Settings.required("binary") + " -Xmx512m explain -f " + file), 2, ROUNDS)
                        .get(0) + ".\n");
    }

    void print(String name) throws IOException {
        Files.writeString(Path.of("target", name), table + notes.toString());
        System.out.print(table + notes.toString());
    }

    /** The commands take turns, so that a slow spell of the machine falls on all of them. */
    private List<Cost> measure(List<String> commands, int exit, int runs) throws IOException {
        List<JsonNode> rounds = new ArrayList<>();
        for (int round = 0; round < ROUNDS; round++) {
            List<String> line = new ArrayList<>(List.of(
                    "hyperfine",
                    "--shell=none",
                    "--output=pipe",
                    "--ignore-failure",
                    "--runs=" + runs / ROUNDS,
                    "--export-json=times.json"));
            line.addAll(commands);
            shell.run(line).exits(0);
            rounds.add(Json.parse(Files.readString(shell.folder().resolve("times.json"))));
        }
        return IntStream.range(0, commands.size())
                .mapToObj(i -> new Cost(
                        1000
                                * median(rounds.stream()
                                        .mapToDouble(round -> round.at("/results/" + i + "/median")
                                                .asDouble())),
                        median(IntStream.range(0, 3).mapToDouble(run -> peakMebibytes(commands.get(i), exit)))))
                .toList();
    }

    /** hyperfine's own figure for memory is the peak of all that it has run so far, so GNU time is asked instead. */
    private double peakMebibytes(String command, int exit) {
        List<String> said = shell.run("sh", "-c", "env time -qf %M " + command + " >/dev/null")
                .exits(exit)
                .err()
                .lines()
                .toList();
        return Double.parseDouble(said.get(said.size() - 1)) / 1024;
    }

    static double median(DoubleStream values) {
        double[] sorted = values.sorted().toArray();
        return sorted[sorted.length / 2];
    }

    /** Each file by itself, for a command whose cost is compared with its own on a smaller input. */
    List<Cost> ofEach(String command, List<Path> files) throws IOException {
        return measure(
                files.stream()
                        .map(file -> Settings.required("binary") + " " + command + " --fail-on never -f " + file)
                        .toList(),
                0,
                ROUNDS);
    }
}
