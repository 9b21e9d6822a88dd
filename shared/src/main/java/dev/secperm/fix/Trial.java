package dev.secperm.fix;

import dev.secperm.engine.Engine;
import dev.secperm.engine.Observations;
import dev.secperm.evidence.Judgement;
import dev.secperm.evidence.Truth;
import dev.secperm.files.ContainerFiles;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingType;
import dev.secperm.finding.Severity;
import dev.secperm.manifest.Resource;
import dev.secperm.report.WorkloadReport;
import dev.secperm.workload.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * What came of running a changed workload through the pipeline.
 *
 * @param obstacles the findings that stand in the way; another edit may remove them
 * @param cured whether there are none, the file is accepted, and nothing else has come to harm
 * @param conditions what the cure assumes
 */
record Trial(WorkloadReport after, List<Finding> obstacles, boolean cured, List<String> conditions) {
    /** No image is known to use this id, so it stands for any user but root. */
    private static final long SOME_USER = 54_321;

    /** A finding to be cured, and the report that has it. */
    record Goal(WorkloadReport before, Finding target) {}

    static Trial of(Engine engine, Goal goal, List<Goal> detours, Resource changed) {
        WorkloadReport after = explain(engine, changed);
        List<Finding> obstacles = obstacles(goal.before, goal.target, after);
        Judgement works = obstacles.isEmpty() ? reaches(engine, goal, changed, after) : Judgement.DENIED;
        for (Goal detour : works.allowed() ? detours : List.<Goal>of()) {
            works = works.and(reaches(engine, detour, changed, after));
        }
        return new Trial(after, obstacles, works.allowed(), works.conditions());
    }

    private static Judgement reaches(Engine engine, Goal goal, Resource changed, WorkloadReport after) {
        Judgement works = Outcome.of(goal.before, goal.target, after);
        ContainerFiles container = after.container(goal.target.place().container());
        return works.truth() == Truth.UNKNOWN
                        && container != null
                        && container.identity().uid() == null
                ? forAnyUser(engine, goal.before, goal.target, changed, container)
                : works;
    }

    static WorkloadReport explain(Engine engine, Resource workload) {
        return engine.explain(Objects.requireNonNull(Workload.of(workload)), Observations.NONE);
    }

    /** Two containers of one image have one user, even if nobody knows which. */
    private static Judgement forAnyUser(
            Engine engine, WorkloadReport before, Finding target, Resource changed, ContainerFiles container) {
        Judgement all = Judgement.ALLOWED;
        for (long uid : container.identity().credentials().notRoot() ? List.of(SOME_USER) : List.of(0L, SOME_USER)) {
            Engine supposing = engine.supposing(container.container().image(), uid);
            all = all.and(
                    Outcome.of(explain(supposing, before.workload().resource()), target, explain(supposing, changed)));
        }
        return all;
    }

    private static List<Finding> obstacles(WorkloadReport before, Finding target, WorkloadReport after) {
        List<Finding> earlier = new ArrayList<>(before.findings());
        earlier.remove(target);
        List<Finding> obstacles = new ArrayList<>();
        for (Finding finding : after.findings()) {
            Optional<Finding> known = earlier.stream()
                    .filter(other -> same(other, finding) && other.severity().compareTo(finding.severity()) >= 0)
                    .findFirst();
            known.ifPresent(earlier::remove);
            boolean stillRefused =
                    finding.type() == FindingType.ADMISSION_REFUSED && target.type() == FindingType.ADMISSION_REFUSED;
            if (stillRefused
                    || (known.isEmpty()
                            && (finding.severity() != Severity.INFO
                                    || finding.key().equals(target.key())))) {
                obstacles.add(finding);
            }
        }
        return obstacles;
    }

    /** A finding about a whole volume is the same wherever that is mounted, and a refusal however it is worded. */
    private static boolean same(Finding a, Finding b) {
        return switch (a.type()) {
            case MODE_WIDENED, FSGROUP_IGNORED ->
                a.type() == b.type()
                        && Objects.equals(a.place().volume(), b.place().volume());
            case ADMISSION_REFUSED ->
                a.type() == b.type() && b.because().size() <= a.because().size();
            default -> a.key().equals(b.key());
        };
    }
}
