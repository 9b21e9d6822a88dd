package dev.secperm.benchmark;

import dev.secperm.harness.Json;
import dev.secperm.harness.Settings;
import dev.secperm.harness.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** A table of the binary's time and memory beside kubectl's. */
final class Comparison {
    record Cost(double millis, double mebibytes) {
        @Override
        public String toString() {
            return String.format(Locale.ROOT, "%,.0f ms, %.0f MiB", millis, mebibytes);
        }
    }

    private final StringBuilder table =
            new StringBuilder("| Work | secperm | kubectl | Time ratio | Memory ratio |\n|---|---|---|---|---|\n");
    private final StringBuilder notes = new StringBuilder();
    private final Shell shell;

    Comparison(Shell shell) {
        this.shell = shell;
    }

    Cost add(String work, String arguments, String peer, int runs) throws IOException {
        Cost ours = measure(Settings.required("binary") + " " + arguments + " --fail-on never", 0, runs);
        Cost theirs = measure(peer, 0, runs);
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
                + measure(Settings.required("binary") + " -Xmx512m explain -f " + file, 2, 3) + ".\n");
    }

    void print(String name) throws IOException {
        Files.writeString(Path.of("target", name), table + notes.toString());
        System.out.print(table + notes.toString());
    }

    /** hyperfine's own figure for memory is the peak of all that it has run so far, so GNU time is asked instead. */
    private Cost measure(String command, int exit, int runs) throws IOException {
        double mebibytes = IntStream.range(0, 3)
                .mapToDouble(run -> {
                    List<String> said = shell.run("sh", "-c", "env time -qf %M " + command + " >/dev/null")
                            .exits(exit)
                            .err()
                            .lines()
                            .toList();
                    return Double.parseDouble(said.get(said.size() - 1)) / 1024;
                })
                .sorted()
                .toArray()[1];
        shell.run(
                        "hyperfine",
                        "--shell=none",
                        "--output=pipe",
                        "--ignore-failure",
                        "--runs=" + runs,
                        "--export-json=times.json",
                        command)
                .exits(0);
        return new Cost(
                Json.parse(Files.readString(shell.folder().resolve("times.json")))
                                .at("/results/0/median")
                                .asDouble()
                        * 1000,
                mebibytes);
    }
}
