package dev.secperm.report;

import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Unknown;
import dev.secperm.finding.Finding;
import dev.secperm.finding.Severity;
import dev.secperm.manifest.InputError;
import dev.secperm.manifest.Resource;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The result of a run: each object that could be judged, the containers that could not be observed, and bad input. */
public record Report(
        List<WorkloadReport> workloads, List<ObjectReport> objects, List<Unknown> unobserved, List<InputError> errors) {
    /** A finding with the object that it is about. */
    public record Entry(Resource object, Finding finding) {}

    public Report withEarlierErrors(List<InputError> earlier) {
        return new Report(
                workloads, objects, unobserved, List.copyOf(new LinkedHashSet<>(Lists.join(earlier, errors))));
    }

    public Report withUnobserved(List<Unknown> containers) {
        return new Report(workloads, objects, containers, errors);
    }

    public Report withWorkloads(List<WorkloadReport> others) {
        return new Report(others, objects, unobserved, errors);
    }

    /** Only what concerns this container and this path; null leaves either open. */
    public Report narrow(@Nullable String container, @Nullable String path) {
        if (container == null && path == null) {
            return this;
        }
        return withWorkloads(workloads.stream()
                .map(workload -> workload.narrow(container, path))
                .filter(workload ->
                        container == null || !workload.files().containers().isEmpty())
                .toList());
    }

    public Stream<Entry> findings() {
        return Stream.concat(
                workloads.stream()
                        .flatMap(workload -> workload.findings().stream()
                                .map(finding -> new Entry(workload.workload().resource(), finding))),
                objects.stream()
                        .flatMap(object ->
                                object.findings().stream().map(finding -> new Entry(object.resource(), finding))));
    }

    public long count(Severity severity) {
        return findings().filter(entry -> entry.finding.severity() == severity).count();
    }

    public boolean reaches(Severity threshold) {
        return findings().anyMatch(entry -> entry.finding.severity().compareTo(threshold) >= 0);
    }

    public List<Unknown> unknowns() {
        return Stream.concat(
                        workloads.stream()
                                .flatMap(workload ->
                                        Lists.join(
                                                workload.files().unknowns(),
                                                workload.admission().unknowns())
                                                .stream()),
                        unobserved.stream())
                .distinct()
                .toList();
    }
}
