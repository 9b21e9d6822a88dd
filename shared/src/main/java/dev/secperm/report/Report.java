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
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The result of a run: each object that could be judged, the containers that could not be observed, and bad input.
 *
 * @param printed the workloads that a {@link WorkloadPrinter} has taken, and that are therefore not among {@code workloads}
 */
public record Report(
        List<WorkloadReport> workloads,
        List<ObjectReport> objects,
        List<Unknown> unobserved,
        List<InputError> errors,
        Bindings bindings,
        List<Entry> ignored,
        List<Outline> printed) {
    public Report(
            List<WorkloadReport> workloads,
            List<ObjectReport> objects,
            List<Unknown> unobserved,
            List<InputError> errors) {
        this(workloads, objects, unobserved, errors, Bindings.NONE, List.of(), List.of());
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
                ignored,
                printed);
    }

    /** One report of many parts, such as one for each object or world. */
    public static Report of(List<Report> parts) {
        return new Report(
                all(parts, Report::workloads),
                all(parts, Report::objects),
                all(parts, Report::unobserved),
                List.copyOf(new LinkedHashSet<>(all(parts, Report::errors))),
                new Bindings(
                        all(parts, part -> part.bindings.accounts()),
                        all(parts, part -> part.bindings.answers()),
                        all(parts, part -> part.bindings.applies())),
                all(parts, Report::ignored),
                all(parts, Report::printed));
    }

    private static <T> List<T> all(List<Report> parts, Function<Report, List<T>> items) {
        List<T> all = new ArrayList<>();
        parts.forEach(part -> all.addAll(items.apply(part)));
        return List.copyOf(all);
    }

    public Report plus(Report other) {
        return of(List.of(this, other));
    }

    public Report withObjects(List<ObjectReport> others, List<InputError> otherErrors) {
        return new Report(workloads, others, unobserved, otherErrors, bindings, ignored, printed);
    }

    /**
     * The report of one subject, with outlines in place of its workloads. Nothing in it holds on to their trees.
     *
     * @param kept what to keep of each finding
     */
    public Report outlined(Resource subject, UnaryOperator<Finding> kept) {
        return new Report(
                List.of(),
                objects,
                unobserved,
                errors,
                bindings,
                Lists.map(ignored, entry -> new Entry(subject, kept.apply(entry.finding))),
                Lists.map(workloads, workload -> Outline.of(workload, subject, Lists.map(workload.findings(), kept))));
    }

    /** One for every workload, printed or not. */
    public List<Outline> outlines() {
        return Lists.join(printed, Lists.map(workloads, Outline::of));
    }

    public int workloadCount() {
        return printed.size() + workloads.size();
    }

    public Report withUnobserved(List<Unknown> containers) {
        return new Report(workloads, objects, containers, errors, bindings, ignored, printed);
    }

    public Report withWorkloads(List<WorkloadReport> others) {
        return new Report(others, objects, unobserved, errors, bindings, ignored, printed);
    }

    public Report withBindings(Bindings others) {
        return new Report(workloads, objects, unobserved, errors, others, ignored, printed);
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
                        ofWorkloads, ofObjects().filter(entry -> silenced.test(entry.object, entry.finding)))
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
                        Lists.join(ignored, more),
                        printed);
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
        return Stream.of(
                        printed.stream().flatMap(outline -> entries(outline.subject(), outline.findings())),
                        workloads.stream().flatMap(workload -> entries(workload.subject(), workload.findings())),
                        ofObjects())
                .flatMap(entries -> entries);
    }

    private Stream<Entry> ofObjects() {
        return objects.stream().flatMap(object -> entries(object.resource(), object.findings()));
    }

    private static Stream<Entry> entries(Resource object, List<Finding> findings) {
        return findings.stream().map(finding -> new Entry(object, finding));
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
        return Stream.concat(outlines().stream().flatMap(outline -> outline.unknowns().stream()), unobserved.stream())
                .distinct()
                .toList();
    }

    /** Whether the input makes pods, and none of them could be judged. */
    public boolean judgedNothing() {
        return workloadCount() == 0 && findings().anyMatch(entry -> entry.finding.type() == NotJudged.TYPE);
    }

    /** No fix reaches a pod that cannot be seen, so that must not stop an install. */
    public Report withinReachOfFixes() {
        return ignoring(Set.of(NotJudged.TYPE));
    }
}
