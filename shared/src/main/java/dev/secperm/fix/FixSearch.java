package dev.secperm.fix;

import dev.secperm.engine.Engine;
import dev.secperm.evidence.Lists;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingType;
import dev.secperm.fix.cures.Cures;
import dev.secperm.fix.cures.Edit;
import dev.secperm.fix.cures.FixContext;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Resource;
import dev.secperm.report.WorkloadReport;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Looks for fixes of one finding, the least invasive first. An edit that trades one finding for another is followed up. */
public record FixSearch(Engine engine, @Nullable String copyImage) {
    private static final int MOST_EDITS = 4;
    /** For each degree of invasiveness, so that the many mixes of mild edits cannot crowd out a drastic one. */
    private static final int MOST_TRIALS = 30;

    /** The detours are the findings that its earlier edits brought up, and that its later ones must cure. */
    private record Plan(List<Edit> edits, List<Trial.Goal> detours, int order, boolean deferred) {
        Edit last() {
            return edits.get(edits.size() - 1);
        }

        List<Edit.Method> methods() {
            return edits.stream().map(Edit::method).toList();
        }

        Edit.Method worst() {
            return Collections.max(methods());
        }

        /** A mode that works only for a guessed user or group yields to an fsGroup, which works for any. */
        Edit.Method rank() {
            return deferred && worst() == Edit.Method.MODE ? Edit.Method.ADD_FS_GROUP : worst();
        }
    }

    /** The report must be of {@link #subjectOf} the workload. At most so many alternatives are returned. */
    public List<Fix> fixes(WorkloadReport before, Finding target, int most) {
        Resource subject = before.workload().resource();
        Queue<Plan> plans = new PriorityQueue<>(Comparator.comparing(Plan::rank)
                .thenComparingInt((Plan plan) -> plan.edits.size())
                .thenComparingInt(Plan::order));
        AtomicInteger order = new AtomicInteger();
        edits(before, target)
                .forEach(edit -> plans.add(new Plan(List.of(edit), List.of(), order.getAndIncrement(), false)));
        List<Plan> proved = new ArrayList<>();
        List<Fix> fixes = new ArrayList<>();
        Map<Edit.Method, Integer> trials = new EnumMap<>(Edit.Method.class);
        while (!plans.isEmpty() && fixes.size() < most) {
            Plan plan = plans.remove();
            Trial trial = worthTrying(plan, proved, trials)
                    ? attempt(
                            new Trial.Goal(before, target),
                            plan.detours,
                            subject.withBody(plan.last().body()))
                    : null;
            if (trial != null && trial.cured() && !trial.conditions().isEmpty() && !plan.deferred) {
                // A sibling that needs no assumption is better, so this one goes behind them.
                plans.add(new Plan(plan.edits, plan.detours, order.getAndIncrement(), true));
            } else if (trial != null && trial.cured()) {
                proved.add(plan);
                fixes.add(fix(target, subject, plan, trial));
            } else if (trial != null && plan.edits.size() < MOST_EDITS) {
                followUps(plan, trial, target)
                        .forEach(edit -> plans.add(new Plan(
                                Lists.plus(plan.edits, edit),
                                Lists.plus(
                                        plan.detours,
                                        new Trial.Goal(
                                                trial.after(), trial.obstacles().get(0))),
                                order.getAndIncrement(),
                                false)));
            }
        }
        return fixes;
    }

    /** A finding that has no fix, with what stands in the way of the first edit that would remove it. */
    Finding withObstacle(WorkloadReport before, Finding target) {
        for (Edit edit : edits(before, target)) {
            Trial trial = attempt(
                    new Trial.Goal(before, target),
                    List.of(),
                    before.workload().resource().withBody(edit.body()));
            if (trial != null
                    && !trial.obstacles().isEmpty()
                    && !Lists.any(trial.obstacles(), obstacle -> obstacle.type() == target.type())) {
                return target.withHelp(target.advice() + "\none could " + edit.title() + ", but then "
                        + trial.obstacles().get(0).message() + ".");
            }
        }
        return target;
    }

    /** The edits that are worth trying, none of them proved yet. */
    List<Edit> edits(WorkloadReport report, Finding finding) {
        return Cures.propose(new FixContext(report, finding, engine.snapshot(), copyImage));
    }

    public WorkloadReport explain(Resource subject) {
        return Trial.explain(engine, subject);
    }

    /** What is tried in place of a stored pod: a new one like it, which has yet to pass admission. */
    public static Resource subjectOf(WorkloadReport report) {
        Resource resource = report.workload().resource();
        return report.workload().stored()
                ? resource.withBody(
                        Pointer.of("metadata", "uid").set(report.admission().object(), null))
                : resource;
    }

    /** Counts the plan against its budget, unless it has been proved once already. */
    private static boolean worthTrying(Plan plan, List<Plan> proved, Map<Edit.Method, Integer> trials) {
        return proved.stream().noneMatch(simpler -> plan.methods().containsAll(simpler.methods()))
                && (plan.deferred || trials.merge(plan.worst(), 1, Integer::sum) <= MOST_TRIALS);
    }

    private @Nullable Trial attempt(Trial.Goal goal, List<Trial.Goal> detours, Resource changed) {
        try {
            return Trial.of(engine, goal, detours, changed);
        } catch (BadInputException e) {
            // The edit made a pod that the API server would not take.
            return null;
        }
    }

    /** An edit that left the finding as it was is a dead end, unless it changed who can read what. */
    private Stream<Edit> followUps(Plan plan, Trial trial, Finding target) {
        boolean enables = List.of(
                        Edit.Method.ADD_FS_GROUP,
                        Edit.Method.DROP_FS_GROUP,
                        Edit.Method.MOUNTS,
                        Edit.Method.CORRECTION,
                        Edit.Method.USER,
                        Edit.Method.WRITABLE)
                .contains(plan.last().method());
        return trial.obstacles().stream()
                .limit(1)
                .filter(obstacle -> enables || !obstacle.key().equals(target.key()))
                .flatMap(obstacle -> edits(trial.after(), obstacle).stream())
                .filter(edit -> !plan.methods().contains(edit.method())
                        && !Lists.plus(plan.methods(), edit.method())
                                .containsAll(List.of(Edit.Method.ADD_FS_GROUP, Edit.Method.DROP_FS_GROUP)))
                .filter(edit ->
                        target.type() != FindingType.FIELD_MISPLACED || edit.method() != Edit.Method.DROP_FS_GROUP);
    }

    private static Fix fix(Finding target, Resource subject, Plan plan, Trial trial) {
        List<String> assumptions = Stream.concat(target.conditions().stream(), trial.conditions().stream())
                .distinct()
                .map(condition -> "it assumes that " + condition)
                .toList();
        return new Fix(
                target,
                subject,
                plan.edits.stream().map(Edit::title).collect(Collectors.joining("; then ")),
                Lists.join(
                        plan.edits.stream()
                                .flatMap(edit -> edit.risks().stream())
                                .toList(),
                        assumptions),
                subject,
                plan.last().body());
    }
}
