package dev.secperm.plugin.cli;

import dev.secperm.evidence.Lists;
import dev.secperm.plugin.host.Failure;
import dev.secperm.plugin.host.Host;
import dev.secperm.source.kustomize.Trust;
import dev.secperm.workload.Confidential;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A chart to judge, and the charts that a repository names. */
final class ChartFlags {
    @Option(
            names = "--chart",
            paramLabel = "CHART",
            description = "Judge what `helm template` renders of a folder, an archive or a reference.")
    @Nullable
    String chart;

    @Option(
            names = "--values",
            paramLabel = "FILE",
            description = "Values for --chart. Repeatable; a fix goes into the last.")
    List<String> values = new ArrayList<>();

    @Option(
            names = "--set",
            paramLabel = "KEY=VALUE",
            description = "A value for --chart, as helm takes it. Repeatable.")
    List<String> overrides = new ArrayList<>();

    @Option(
            names = "--release",
            paramLabel = "NAME",
            description = "The release's name. Default: release-name, as in helm.")
    @Nullable
    String release;

    @Option(
            names = "--chart-version",
            paramLabel = "VERSION",
            description = "Which version of a reference to fetch. Default: the latest.")
    @Nullable
    String version;

    @Option(
            names = "--charts",
            paramLabel = "DIR",
            description = "Holds charts that Flux or Argo CD objects name. Repeatable.")
    List<String> shelves = new ArrayList<>();

    void validate(Host host) {
        if (chart == null && !(values.isEmpty() && overrides.isEmpty() && release == null && version == null)) {
            throw Failure.usage("--values, --set, --release and --chart-version need --chart");
        }
        for (String shelf : Lists.filter(shelves, shelf -> !Files.exists(host.path(shelf)))) {
            throw Failure.usage("--charts: cannot read " + shelf + ": no such file or folder");
        }
    }

    /** The flags that another command needs to see the same chart. What may be a credential is left for the user to fill in. */
    List<String> context() {
        List<String> words = new ArrayList<>(chart == null ? List.of() : List.of("--chart", Trust.address(chart)));
        words.addAll(version == null ? List.of() : List.of("--chart-version", version));
        values.forEach(file -> words.addAll(List.of("--values", file)));
        for (String override : overrides) {
            String shown = override;
            for (String secret : Confidential.inAssignments(override)) {
                shown = shown.replace("=" + secret, "=...");
            }
            words.addAll(List.of("--set", shown));
        }
        words.addAll(release == null ? List.of() : List.of("--release", release));
        shelves.forEach(shelf -> words.addAll(List.of("--charts", shelf)));
        return words;
    }
}
