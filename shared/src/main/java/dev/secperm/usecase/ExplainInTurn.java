package dev.secperm.usecase;

import com.google.common.collect.Iterables;
import dev.secperm.engine.Engine;
import dev.secperm.engine.Runner;
import dev.secperm.evidence.Lists;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingType;
import dev.secperm.fix.FixOptions;
import dev.secperm.fix.ProvedHelp;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Resource;
import dev.secperm.report.Report;
import dev.secperm.report.WorkloadPrinter;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * {@code explain} for a long input. It judges each workload, proves its help, hands it to the printer and keeps only its outline.
 * What is printed is the same as with {@link Explain}.
 *
 * @param command gives the command that makes an object's fixes
 * @param ignored the findings that the user has silenced
 */
public record ExplainInTurn(Runner runner, Function<Resource, String> command, Set<FindingType> ignored) {

    /** The number of subjects that are judged side by side before they are printed. */
    private static final int BATCH = 200;

    /**
     * With an SCC or a PSP, what a workload is told depends on the others that share its account. Kyverno's command is slow to
     * start, so it is asked about all workloads at once.
     */
    private static final List<Kind> NEED_ALL_WORKLOADS =
            List.of(Kind.SCC, Kind.PSP, Kind.KYVERNO_CLUSTER_POLICY, Kind.KYVERNO_POLICY);

    private record Turn(List<Runnable> prints, Report rest) {}

    /** Whether the workloads are many, and each can be finished without the others. */
    public static boolean suits(Engine engine, List<Resource> subjects) {
        return subjects.stream()
                                .map(Resource::kind)
                                .filter(kind -> kind != null && kind.runsPods())
                                .count()
                        > BATCH
                && !engine.onOpenShift()
                && !Lists.any(
                        NEED_ALL_WORKLOADS,
                        kind -> !engine.snapshot().namespacesOf(kind).isEmpty());
    }

    public Report of(List<Resource> subjects, WorkloadPrinter printer) {
        AlikeWorkloads alike = new AlikeWorkloads();
        List<Report> batches = new ArrayList<>();
        for (List<Resource> batch : Iterables.partition(subjects, BATCH)) {
            List<Turn> turns = runner.runEach(
                    batch, Lists.WORTH_THREADS, (engine, subject) -> turn(engine, subject, alike, printer));
            turns.forEach(turn -> turn.prints.forEach(Runnable::run));
            batches.add(Report.of(Lists.map(turns, Turn::rest)));
        }
        return Explain.completed(runner, batches, subjects);
    }

    private Turn turn(Engine engine, Resource subject, AlikeWorkloads alike, WorkloadPrinter printer) {
        Report helped = Explain.workloads(
                engine,
                subject.unpacked(),
                (workload, judged) -> Lists.any(workload.findings(), Finding::worthFixing)
                        ? alike.withHelp(
                                workload,
                                engine,
                                () -> new ProvedHelp(engine, FixOptions.ANY, command.apply(subject))
                                        .addTo(workload, ProvedHelp.startFrom(engine, judged)))
                        : workload);
        if (helped.workloads().isEmpty()) {
            return new Turn(List.of(), helped);
        }
        Report shown = helped.ignoring(ignored);
        return new Turn(
                Lists.map(shown.workloads(), printer::layOut),
                shown.outlined(subject, printer.listsFindings() ? finding -> finding : Finding::bare));
    }
}
