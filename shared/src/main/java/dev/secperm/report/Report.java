package dev.secperm.report;

import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Unknown;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingType;
import dev.secperm.finding.IgnoreAnnotation;
import dev.secperm.finding.Severity;
import dev.secperm.finding.rules.NotJudged;
import dev.secperm.manifest.InputError;
import dev.secperm.manifest.Resource;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The result of a run: each object that could be judged, the containers that could not be observed, and bad input. */
public record Report(
        List<WorkloadReport> workloads,
        List<ObjectReport> objects,
        List<Unknown> unobserved,
        List<InputError> errors,
        Bindings bindings,
        List<Entry> ignored) {
    public Report(
            List<WorkloadReport> workloads,
            List<ObjectReport> objects,
            List<Unknown> unobserved,
            List<InputError> errors) {
        this(workloads, objects, unobserved, errors, Bindings.NONE, List.of());
    }

    public static final Report EMPTY = new Report(List.of(), List.of(), List.of(), List.of());

    /** A finding with the object that it is about. */
    public record Entry(Resource object, Finding finding) {}

    public Report withEarlierErrors(List<InputError> earlier) {
        return new Report(
                workloads,
                objects,
                unobserved,
                List.copyOf(new LinkedHashSet<>(Lists.join(earlier, errors))),
                bindings,
                ignored);
    }

    /** The report of two worlds. */
    public Report plus(Report other) {
        return new Report(
                Lists.join(workloads, other.workloads),
                Lists.join(objects, other.objects),
                Lists.join(unobserved, other.unobserved),
                List.copyOf(new LinkedHashSet<>(Lists.join(errors, other.errors))),
                bindings.plus(other.bindings),
                Lists.join(ignored, other.ignored));
    }

    public Report withUnobserved(List<Unknown> containers) {
        return new Report(workloads, objects, containers, errors, bindings, ignored);
    }

    public Report withWorkloads(List<WorkloadReport> others) {
        return new Report(others, objects, unobserved, errors, bindings, ignored);
    }

    public Report withBindings(Bindings others) {
        return new Report(workloads, objects, unobserved, errors, others, ignored);
    }

    /** Sets aside the findings of these types, and those that an object's own annotation silences. */
    public Report ignoring(Set<FindingType> types) {
        BiPredicate<Resource, Finding> silenced =
                (object, finding) -> types.contains(finding.type()) || IgnoreAnnotation.covers(object, finding.type());
        Stream<Entry> ofWorkloads = workloads.stream()
                .flatMap(report -> report.findings().stream()
                        .filter(finding -> silenced.test(report.workload().resource(), finding))
                        .map(finding -> new Entry(report.subject(), finding)));
        List<Entry> more = Stream.concat(
                        ofWorkloads,
                        withWorkloads(List.of()).findings().filter(entry -> silenced.test(entry.object, entry.finding)))
                .toList();
        BiFunction<Resource, List<Finding>, List<Finding>> kept = (object, findings) -> findings.stream()
                .filter(finding -> !silenced.test(object, finding))
                .toList();
        return more.isEmpty()
                ? this
                : new Report(
                        workloads.stream()
                                .map(report -> report.withFindings(
                                        kept.apply(report.workload().resource(), report.findings())))
                                .toList(),
                        objects.stream()
                                .map(report -> new ObjectReport(
                                        report.resource(),
                                        report.summary(),
                                        kept.apply(report.resource(), report.findings())))
                                .toList(),
                        unobserved,
                        errors,
                        bindings,
                        Lists.join(ignored, more));
    }

    /** Only what concerns this container and these paths; null, or no path, leaves that open. */
    public Report narrow(@Nullable String container, List<String> paths) {
        if (container == null && paths.isEmpty()) {
            return this;
        }
        return withWorkloads(workloads.stream()
                .map(workload -> workload.narrow(container, paths))
                .filter(workload ->
                        container == null || !workload.files().containers().isEmpty())
                .toList());
    }

    public Stream<Entry> findings() {
        return Stream.concat(
                workloads.stream()
                        .flatMap(workload ->
                                workload.findings().stream().map(finding -> new Entry(workload.subject(), finding))),
                objects.stream()
                        .flatMap(object ->
                                object.findings().stream().map(finding -> new Entry(object.resource(), finding))));
    }

    /** Whether it covers a whole cluster's pods. */
    public boolean survey() {
        return !workloads.isEmpty() && workloads.get(0).replicas() != null;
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
                                .flatMap(workload -> Lists.join(
                                        Lists.join(
                                                workload.files().unknowns(),
                                                workload.admission().unknowns()),
                                        workload.unexplained())
                                        .stream()),
                        unobserved.stream())
                .distinct()
                .toList();
    }

    /** Whether the input makes pods, and none of them could be judged. */
    public boolean judgedNothing() {
        return workloads.isEmpty() && findings().anyMatch(entry -> entry.finding.type() == NotJudged.TYPE);
    }

    /** No fix reaches a pod that cannot be seen, so that must not stop an install. */
    public Report withinReachOfFixes() {
        return ignoring(Set.of(NotJudged.TYPE));
    }
}
