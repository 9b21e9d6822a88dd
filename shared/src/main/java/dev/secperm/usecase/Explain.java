package dev.secperm.usecase;

import dev.secperm.engine.BindingReports;
import dev.secperm.engine.Engine;
import dev.secperm.engine.Observations;
import dev.secperm.engine.PolicyReports;
import dev.secperm.engine.Runner;
import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Unknown;
import dev.secperm.files.access.Observation;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingKey;
import dev.secperm.finding.rules.NotJudged;
import dev.secperm.fix.FixOptions;
import dev.secperm.fix.ProvedHelp;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Resource;
import dev.secperm.report.ObjectReport;
import dev.secperm.report.Report;
import dev.secperm.report.WorkloadReport;
import dev.secperm.snapshot.Fetcher;
import dev.secperm.workload.Owners;
import dev.secperm.workload.Workload;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** {@code explain}: judges workloads, policies, roles and bindings. Other objects pass quietly. */
public record Explain(Runner runner) {
    /** A proof costs several runs of the pipeline, so threads pay early. */
    private static final int PROOFS_WORTH_THREADS = 5;

    /**
     * Fetching ahead judges each subject once more. Up to this many, that costs less than the waiting that it saves.
     */
    private static final int FEW_SUBJECTS = 5;

    /**
     * Fetches what the subjects will need, which a caller can do while it waits for logs. For a few, their volumes and bindings come in
     * the same rounds. For many pods, their owners come first, since each generation would cost a round of judging them all.
     */
    public void fetchAhead(List<Resource> subjects) {
        if (subjects.size() <= FEW_SUBJECTS) {
            runner.run(engine -> new Explain(new Runner(engine, Fetcher.NONE)).of(subjects));
        } else {
            List<Resource> pods = Lists.filter(subjects, subject -> subject.kind() == Kind.POD);
            runner.run(engine -> Lists.map(pods, pod -> Owners.of(pod, engine.snapshot())));
        }
    }

    public Report of(List<Resource> subjects) {
        return of(subjects, List.of());
    }

    /** In a world that has these new or edited objects too. */
    public Report of(List<Resource> subjects, List<Resource> changed) {

        Runner edited = changed.isEmpty() ? runner : runner.with(changed);
        return completed(
                edited,
                edited.runEach(
                        subjects,
                        Lists.WORTH_THREADS,
                        (engine, subject) -> workloads(engine, subject, (shown, judged) -> shown)),
                subjects);
    }

    /** Adds the policies, roles and bindings to the reports of each subject's workloads. */
    static Report completed(Runner runner, List<Report> parts, List<Resource> subjects) {
        Report all = Report.of(parts);
        return runner.run(engine -> new BindingReports(engine)
                .addTo(
                        all.withObjects(
                                Lists.join(PolicyReports.of(subjects, engine.snapshot()), all.objects()),
                                Lists.join(engine.replay().chain().errors(engine.snapshot()), all.errors())),
                        subjects));
    }

    /** Judges again, by what is seen inside the predicted pods. */
    public Report observed(List<Resource> subjects, Report predicted, Cluster cluster) {
        Map<ObjectRef, Map<String, Observation>> containers = new HashMap<>();
        List<Unknown> unobserved = new ArrayList<>();
        for (WorkloadReport report :
                Lists.filter(predicted.workloads(), each -> each.workload().stored())) {
            Cluster.Inspection inspection = cluster.inspect(report);
            containers.put(report.workload().ref(), inspection.seen());
            unobserved.addAll(inspection.unobserved());
        }
        Observations earlier = runner.asFetched().observations();
        runner.observe(new Observations(earlier.crashes(), containers, earlier.unplaced()));
        return of(subjects).withUnobserved(unobserved);
    }

    /**
     * A pod that is observed for a workload was admitted earlier, so it cannot show what today's policies do to the template.
     *
     * @param pods for each workload, at its index, the pod that stands for it
     */
    public Report withTemplates(Report observed, Report predicted, List<Resource> workloads, List<Resource> pods) {
        return observed.withWorkloads(Lists.map(observed.workloads(), report -> {
            ObjectRef pod = report.workload().ref();
            Resource workload = workloads.get(Lists.map(pods, Resource::ref).indexOf(pod));
            Set<FindingKey> known = Stream.concat(predicted.findings(), observed.findings())
                    .filter(entry -> entry.object().ref().equals(pod))
                    .map(entry -> entry.finding().key())
                    .collect(Collectors.toSet());
            Stream<Finding> more = (workload.ref().equals(pod)
                            ? List.<WorkloadReport>of()
                            : of(List.of(workload)).workloads())
                    .stream()
                            .flatMap(template -> template.findings().stream())
                            .filter(finding -> !known.contains(finding.key()));
            return report.withFindings(
                    Stream.concat(more, report.findings().stream()).toList());
        }));
    }

    /** With each finding's proved fix. The function gives the command that makes an object's fixes. */
    public Report withHelp(Report report, FixOptions options, Function<Resource, String> command) {
        List<WorkloadReport> troubled =
                Lists.filter(report.workloads(), workload -> Lists.any(workload.findings(), Finding::worthFixing));
        // The starts come first, so that no proof is made in vain while the policies are still missing.
        List<Map.Entry<WorkloadReport, WorkloadReport>> started = runner.runEach(
                troubled,
                PROOFS_WORTH_THREADS,
                (engine, workload) -> Map.entry(workload, ProvedHelp.start(engine, workload)));
        Iterator<WorkloadReport> helped = runner.runEach(
                        started,
                        PROOFS_WORTH_THREADS,
                        (engine, each) -> new ProvedHelp(
                                        engine,
                                        options,
                                        command.apply(each.getKey().workload().resource()))
                                .addTo(each.getKey(), each.getValue()))
                .iterator();
        return troubled.isEmpty()
                ? report
                : report.withWorkloads(Lists.map(
                        report.workloads(),
                        workload -> Lists.any(workload.findings(), Finding::worthFixing) ? helped.next() : workload));
    }

    /**
     * Judges one subject's workloads. {@code finish} gets each report as it will be shown and as {@link
     * Engine#explain} gave it, and returns the report to keep.
     */
    static Report workloads(Engine engine, Resource subject, BinaryOperator<WorkloadReport> finish) {
        try {
            List<WorkloadReport> reports = Lists.map(
                    Lists.map(Workload.in(subject), engine::explain),
                    judged -> finish.apply(engine.withFailingPod(judged.withoutFollowOns()), judged));
            Finding unseen = reports.isEmpty() ? NotJudged.of(subject) : null;
            return new Report(
                    reports,
                    unseen == null ? List.of() : List.of(new ObjectReport(subject, "not judged", List.of(unseen))),
                    List.of(),
                    reports.stream()
                            .flatMap(report -> report.admission().remarks().errors().stream())
                            .toList());
        } catch (BadInputException e) {
            return new Report(List.of(), List.of(), List.of(), List.of(e.error().about(subject.ref())));
        }
    }
}
