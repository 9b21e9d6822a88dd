package dev.secperm.usecase;

import dev.secperm.engine.Engine;
import dev.secperm.engine.Runner;
import dev.secperm.evidence.Lists;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingKey;
import dev.secperm.finding.FindingType;
import dev.secperm.finding.bindings.RequestFindings;
import dev.secperm.fix.BindingRepairs;
import dev.secperm.fix.Fix;
import dev.secperm.fix.FixOptions;
import dev.secperm.fix.PolicyChange;
import dev.secperm.fix.Repair;
import dev.secperm.fix.RequestRepairs;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Resource;
import dev.secperm.report.Report;
import dev.secperm.report.WorkloadReport;
import dev.secperm.workload.Owners;
import dev.secperm.workload.Pods;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** {@code fix}: works out the repairs of all subjects. Writing or applying them is the caller's part. */
public record FixAll(Runner runner, Input input, FixOptions options) {
    private static final int WORTH_THREADS = 5;

    /** For objects in a cluster: a change lasts only if it is made in the workload that owns them. */
    public FixAll ofOwners() {
        return new FixAll(
                runner,
                input.withSubjects(runner.run(engine -> Owners.of(input.subjects(), engine.snapshot()))),
                options);
    }

    FixAll with(FixOptions others) {
        return new FixAll(runner, input, others);
    }

    /** The report as it stands once these repairs are made. */
    public Report after(List<Repair> made) {
        Map<Resource, Resource> results = new IdentityHashMap<>();
        made.forEach(repair -> results.put(repair.original(), repair.result()));
        Report report = new Explain(runner)
                .of(
                        Lists.map(input.subjects(), subject -> results.getOrDefault(subject, subject)),
                        Repair.objectsOf(made));
        return input.completing(report).ignoring(options.ignored());
    }

    /** With a chooser, a person decides on each fix. Without, all are chosen, or all that are safe. */
    public FixPlan plan(Report before, boolean onlySafe, Repair.@Nullable Chooser chooser) {
        List<Repair> untouched = untouched(before);
        List<Repair> proposed = withBindings(ofWorkloads(before, null), before, null);
        List<Repair> chosen = proposed;
        if (chooser != null) {
            chosen = withBindings(ofWorkloads(before, chooser), before, chooser);
        } else if (onlySafe) {
            chosen = runner.runEach(
                    IntStream.range(0, untouched.size()).boxed().toList(),
                    WORTH_THREADS,
                    (engine, i) -> allSafe(proposed.get(i))
                            ? proposed.get(i)
                            : repair(engine, untouched.get(i), options.onlySafe(), null));
        }
        return new FixPlan(before, proposed, chosen, notes(before, proposed, chosen));
    }

    /** One repair for each subject, with only the fixes of workloads. {@link #withBindings} adds those of RBAC. */
    List<Repair> ofWorkloads(Report before, Repair.@Nullable Chooser chooser) {
        return chooser == null
                ? runner.runEach(
                        untouched(before), WORTH_THREADS, (engine, start) -> repair(engine, start, options, null))
                : Lists.map(untouched(before), start -> repair(runner.asFetched(), start, options, chooser));
    }

    static boolean allSafe(Repair repair) {
        return repair.fixes().isEmpty() ? !repair.changes() : !Lists.any(repair.fixes(), fix -> !fix.safe());
    }

    /** Subjects that could not be judged are left out. */
    private List<Repair> untouched(Report before) {
        Map<Resource, List<Finding>> findings = new IdentityHashMap<>();
        before.workloads().forEach(workload -> findings.put(workload.workload().resource(), new ArrayList<>()));
        before.findings()
                .forEach(entry -> findings.computeIfAbsent(entry.object(), object -> new ArrayList<>())
                        .add(entry.finding()));
        return input.subjects().stream()
                .filter(subject -> !Pods.areRunBy(subject) || findings.containsKey(subject))
                .map(subject -> Repair.none(subject, findings.getOrDefault(subject, List.of())))
                .toList();
    }

    private static Repair repair(Engine engine, Repair start, FixOptions options, Repair.@Nullable Chooser chooser) {
        if (!Pods.areRunBy(start.original()) || !Lists.any(start.left(), Finding::worthFixing)) {
            return start;
        }
        Repair repair = Repair.of(engine, start.original(), options, chooser);
        return repair.withLeft(new FindingsLeft(engine, repair).of(start.left()));
    }

    List<Repair> withBindings(List<Repair> repairs, Report before, Repair.@Nullable Chooser chooser) {
        if (before.findings().noneMatch(entry -> entry.finding().type().is(FindingType.Trait.RBAC))) {
            return repairs;
        }
        Function<Engine, List<Repair>> work = engine ->
                RequestRepairs.addTo(BindingRepairs.addTo(repairs, engine, options, chooser), engine, options, chooser);
        return chooser == null ? runner.run(work) : work.apply(runner.asFetched());
    }

    List<FixPlan.Note> notes(Report before, List<Repair> proposed, List<Repair> chosen) {
        List<List<FixPlan.Note>> ofWorkloads = runner.runEach(before.workloads(), Lists.WORTH_THREADS, FixAll::notes);
        Map<Resource, List<FixPlan.Note>> further = new IdentityHashMap<>();
        IntStream.range(0, ofWorkloads.size())
                .forEach(i -> further.merge(
                        before.workloads().get(i).workload().resource(), ofWorkloads.get(i), Lists::join));
        List<FixPlan.Note> notes = new ArrayList<>();
        for (int i = 0; i < Math.min(proposed.size(), chosen.size()); i++) {
            Repair repair = proposed.get(i);
            Set<Object> made = Set.copyOf(Lists.map(chosen.get(i).fixes(), Fix::identity));
            Set<FindingKey> left = Set.copyOf(Lists.map(chosen.get(i).left(), Finding::key));
            chosen.get(i).fixes().forEach(fix -> notes.add(new FixPlan.Note.Made(fix)));
            repair.fixes().stream()
                    .filter(fix -> !made.contains(fix.identity())
                            && (left.contains(fix.finding().key())
                                    || fix.methods().isEmpty()))
                    .forEach(fix -> notes.add(new FixPlan.Note.LeftOut(fix)));
            repair.left().stream()
                    .filter(finding -> options.wants(repair.original(), finding))
                    .forEach(finding -> notes.add(new FixPlan.Note.Unfixed(repair.original(), finding)));
            notes.addAll(further.getOrDefault(repair.original(), List.of()));
        }
        before.objects().stream()
                .filter(report -> report.resource().body() == Mapping.EMPTY)
                .forEach(report -> Lists.filter(
                                report.findings(),
                                finding -> options.wants(report.resource(), finding) && !mended(proposed, finding))
                        .forEach(finding -> notes.add(new FixPlan.Note.Unfixed(report.resource(), finding))));
        return notes;
    }

    /** One fix cures all the requests of a user. */
    private static boolean mended(List<Repair> repairs, Finding finding) {
        return finding.type() == RequestFindings.FORBIDDEN
                && Lists.any(
                        repairs,
                        repair -> Lists.any(repair.fixes(), fix -> fix.finding().type() == finding.type()));
    }

    private static List<FixPlan.Note> notes(Engine engine, WorkloadReport report) {
        Resource workload = report.workload().resource();
        Resource outdated = Lists.any(report.findings(), Finding::worthFixing) ? null : engine.outdatedPod(workload);
        return outdated == null
                ? Lists.map(PolicyChange.behind(engine, report), FixPlan.Note.ForPolicyOwner::new)
                : List.of(new FixPlan.Note.OutdatedPod(workload, outdated));
    }
}
