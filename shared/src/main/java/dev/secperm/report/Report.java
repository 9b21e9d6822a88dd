package dev.secperm.report;

import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Unknown;
import dev.secperm.finding.Severity;
import dev.secperm.manifest.InputError;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The result of a run: each workload that could be judged, the containers that could not be observed, and bad input. */
public record Report(List<WorkloadReport> workloads, List<Unknown> unobserved, List<InputError> errors) {
    public Report withEarlierErrors(List<InputError> earlier) {
        return new Report(workloads, unobserved, List.copyOf(new LinkedHashSet<>(Lists.join(earlier, errors))));
    }

    public Report withUnobserved(List<Unknown> containers) {
        return new Report(workloads, containers, errors);
    }

    /** Only what concerns this container and this path; null leaves either open. */
    public Report narrow(@Nullable String container, @Nullable String path) {
        if (container == null && path == null) {
            return this;
        }
        return new Report(
                workloads.stream()
                        .map(workload -> workload.narrow(container, path))
                        .filter(workload -> container == null
                                || !workload.files().containers().isEmpty())
                        .toList(),
                unobserved,
                errors);
    }

    public long count(Severity severity) {
        return workloads.stream()
                .flatMap(workload -> workload.findings().stream())
                .filter(finding -> finding.severity() == severity)
                .count();
    }

    public boolean reaches(Severity threshold) {
        return Arrays.stream(Severity.values())
                .anyMatch(severity -> severity.compareTo(threshold) >= 0 && count(severity) > 0);
    }

    public List<Unknown> unknowns() {
        return Stream.concat(
                        workloads.stream().flatMap(workload -> workload.files().unknowns().stream()),
                        unobserved.stream())
                .distinct()
                .toList();
    }
}
