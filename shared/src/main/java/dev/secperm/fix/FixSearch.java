package dev.secperm.fix;

import dev.secperm.engine.Engine;
import dev.secperm.engine.Observations;
import dev.secperm.evidence.Judgement;
import dev.secperm.evidence.Lists;
import dev.secperm.finding.Finding;
import dev.secperm.finding.rules.FieldMisplaced;
import dev.secperm.fix.PlanQueue.Plan;
import dev.secperm.fix.PlanQueue.SideEffect;
import dev.secperm.fix.cures.Cures;
import dev.secperm.fix.cures.Edit;
import dev.secperm.fix.cures.FixContext;
import dev.secperm.fix.cures.OtherLevel;
import dev.secperm.fix.proof.Trial;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.Difference;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Resource;
import dev.secperm.report.WorkloadReport;
import dev.secperm.snapshot.Snapshot;
import dev.secperm.workload.Workload;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Looks for fixes of one workload's findings, the least invasive first. An edit that trades one finding for another is followed up. */
final class FixSearch {
    private static final int MOST_EDITS = 4;
    /** The limit holds for each edit method, so that the many mixes of mild edits cannot crowd out a drastic one. */
    private static final int MOST_TRIALS = 30;

    private static final Set<Edit.Method> ENABLING = EnumSet.of(
            Edit.Method.ADD_FS_GROUP,
            Edit.Method.DROP_FS_GROUP,
            Edit.Method.MOUNTS,
            Edit.Method.CORRECTION,
            Edit.Method.OTHER_SOURCE,
            Edit.Method.USER,
            Edit.Method.WRITABLE,
            Edit.Method.EMPTY_DIR,
            Edit.Method.SEEDED_COPY);

    /** A fix, with the trial that proved it. */
    record Proved(Fix fix, List<Edit> edits, Trial trial) {}

    private final Engine engine;
    private final WorkloadReport before;
    private final FixOptions options;
    private final TrialBudget budget;
    private final PendingPolicies pending;
    private final Map<List<List<Difference>>, Optional<Trial>> trials = new HashMap<>();

    /** The report must be one that {@link #start} or a trial gave. */
    FixSearch(Engine engine, WorkloadReport before, FixOptions options, TrialBudget budget) {
        this.engine = engine.forTrials();
        this.before = before;
        this.options = options;
        this.budget = budget;
        this.pending = new PendingPolicies(this.engine, before);
    }

    /**
     * The report that trials are compared with. A stored pod cannot be edited, so it is judged as a new pod with the
     * same spec, which has yet to pass admission.
     */
    static WorkloadReport start(Engine engine, Workload workload) {
        WorkloadReport report = engine.forTrials().explain(workload);
        return workload.stored() && Lists.any(report.findings(), Finding::worthFixing)
                ? engine.forTrials()
                        .explain(workload.withBody(Pointer.of("metadata", "uid")
                                .set(report.admission().object(), null)))
                : report;
    }

    /**
     * As above, but reuses the report that the engine has just made. A report that rests on a stored pod, a log or an
     * observation cannot be reused.
     */
    static WorkloadReport start(Engine engine, WorkloadReport judged) {
        Observations seen = engine.observations();
        return judged.workload().stored()
                        || !seen.crashes().isEmpty()
                        || !seen.containers().isEmpty()
                ? start(engine, judged.written())
                : judged;
    }

    WorkloadReport before() {
        return before;
    }

    /** Up to {@code most} alternative fixes for the finding, each of them proved. */
    List<Proved> fixes(Finding target, int most) {
        PlanQueue plans = new PlanQueue();
        plans.extend(
                Plan.EMPTY,
                tier -> edits(before, target, before.workload().resource().body(), tier));
        List<Proved> proved = new ArrayList<>();
        Map<Edit.Method, Integer> tried = new EnumMap<>(Edit.Method.class);
        for (Plan plan = plans.next(); plan != null; plan = proved.size() < most ? plans.next() : null) {
            Trial trial = worthTrying(plan, proved, tried) ? attempt(plan.edits()) : null;
            if (trial == null) {
                continue;
            }
            List<Finding> obstacles = trial.obstacles(target);
            Judgement works = obstacles.isEmpty() ? works(plan, trial, target) : Judgement.DENIED;
            PendingPolicies.Harm today = works.allowed() ? pending.harmOf(trial, target) : null;
            if (today != null) {
                plans.extend(plan, followUps(plan, today.report(), today.finding(), target));
            } else if (works.allowed() && !reaches(plan.last())) {
                Lists.map(atOtherLevel(plan), plan::then).forEach(plans::add);
            } else if (works.allowed() && !works.conditions().isEmpty() && !plan.deferred()) {
                // This plan works only on an assumption. Queue it again, behind equally mild plans that may need none.
                plans.add(new Plan(plan.edits(), plan.sideEffects(), true));
            } else if (works.allowed()) {
                proved.addAll(ifWanted(target, plan, trial, works));
            } else if (!obstacles.isEmpty()) {
                plans.extend(
                        plan.causing(new SideEffect(trial.after(), obstacles.get(0))),
                        followUps(plan, trial.after(), obstacles.get(0), target));
            }
        }
        return proved;
    }

    private List<Proved> ifWanted(Finding target, Plan plan, Trial trial, Judgement works) {
        Fix fix = fix(
                target, before.workload().resource(), plan.edits(), works, () -> unstatedRisks(trial, plan.edits()));
        return fix.safe() || !options.safeOnly() ? List.of(new Proved(fix, plan.edits(), trial)) : List.of();
    }

    /** Whether it would break the workload until a policy that is only in a file has been applied. */
    boolean harmsToday(Trial trial) {
        return pending.harmOf(trial, null) != null;
    }

    /** Whether the object's source can take the body that this edit leaves. */
    boolean reaches(Edit edit) {
        return options.reach().allows(before.workload().resource(), edit.body());
    }

    /**
     * The last edit again, moved between the pod's and the container's security context. Only such a move repeats a
     * method within a plan, so a plan with a repeated method is not moved again.
     */
    private List<Edit> atOtherLevel(Plan plan) {
        return Collections.frequency(plan.methods(), plan.last().method()) > 1
                ? List.of()
                : OtherLevel.after(
                        plan.last(),
                        before.workload().resource().body(),
                        before.workload().template());
    }

    /** A finding that has no fix, with what stands in the way of the first edit that would remove it. */
    Finding withObstacle(Finding target) {
        for (Edit edit : edits(before, target, before.workload().resource().body())) {
            Trial trial = attempt(List.of(edit));
            List<Finding> obstacles = trial == null ? List.of() : trial.obstacles(target);
            if (!obstacles.isEmpty() && !Lists.any(obstacles, obstacle -> obstacle.type() == target.type())) {
                return target.withHelp(target.ownHelp() + "\none could " + edit.title() + ", but then "
                        + obstacles.get(0).message() + ".");
            }
            PendingPolicies.Harm today = trial == null || !obstacles.isEmpty() ? null : pending.harmOf(trial, target);
            if (today != null) {
                return target.withHelp(today.help(target, edit.title()));
            }
        }
        return budget.spent() ? target.withHelp((target.advice().help() + "\n" + TrialBudget.SPENT).strip()) : target;
    }

    /** The edits of this body that are worth trying. */
    List<Edit> edits(WorkloadReport report, Finding finding, Mapping body) {
        return Lists.join(
                edits(report, finding, body, Cures.Tier.IN_PLACE), edits(report, finding, body, Cures.Tier.COPY));
    }

    private List<Edit> edits(WorkloadReport report, Finding finding, Mapping body, Cures.Tier tier) {
        Snapshot seen = engine.snapshot().seenFrom(report.workload().resource());
        return budget.spent()
                ? List.of()
                : Lists.filter(
                        Cures.propose(
                                tier,
                                new FixContext(
                                        report, finding, body, seen, options.copyImage(), engine.on(seen)::admit)),
                        edit -> !options.safeOnly() || edit.risks().isEmpty());
    }

    /** Null if the edits make a pod that the API server would not take. */
    @Nullable
    Trial attempt(List<Edit> edits) {
        return trials.computeIfAbsent(Lists.map(edits, Edit::changes), changes -> {
                    try {
                        return budget.take()
                                ? Optional.of(new Trial(
                                        engine,
                                        before,
                                        engine.explain(before.workload()
                                                .withBody(edits.get(edits.size() - 1)
                                                        .body()))))
                                : Optional.empty();
                    } catch (BadInputException e) {
                        return Optional.empty();
                    }
                })
                .orElse(null);
    }

    static List<String> unstatedRisks(Trial trial, List<Edit> edits) {
        return Safety.risks(
                trial,
                edits.stream().flatMap(edit -> edit.changes().stream()).toList(),
                !Lists.any(edits, edit -> edit.method() != Edit.Method.CORRECTION));
    }

    static Fix fix(
            Finding target, Resource subject, List<Edit> edits, Judgement works, Supplier<List<String>> unstated) {
        List<String> stated =
                edits.stream().flatMap(edit -> edit.risks().stream()).toList();
        List<String> risks = Stream.of(
                        stated.isEmpty() ? unstated.get() : stated,
                        Safety.placeholders(edits.stream()
                                .flatMap(edit -> edit.changes().stream())
                                .toList()),
                        Lists.map(
                                Lists.join(target.conditions(), works.conditions()),
                                condition -> "it assumes that " + condition.text()))
                .flatMap(List::stream)
                .distinct()
                .toList();
        return new Fix(
                target,
                subject,
                Edit.title(edits),
                Lists.map(edits, Edit::method),
                risks,
                subject,
                edits.get(edits.size() - 1).body());
    }

    private Judgement works(Plan plan, Trial trial, Finding target) {
        return plan.sideEffects().stream()
                .map(effect -> new Trial(engine, effect.report(), trial.after()).works(effect.finding()))
                .reduce(trial.works(target), Judgement::and);
    }

    /**
     * False if a simpler plan is proved already, or if the plan's method has used up its trials. A deferred plan was
     * counted the first time.
     */
    private static boolean worthTrying(Plan plan, List<Proved> proved, Map<Edit.Method, Integer> tried) {
        return !Lists.any(proved, simpler -> plan.methods().containsAll(simpler.fix.methods()))
                && (plan.deferred() || tried.merge(plan.worst(), 1, Integer::sum) <= MOST_TRIALS);
    }

    /** An edit that left the finding as it was is a dead end, unless it changed who can read what. */
    private Function<Cures.Tier, List<Edit>> followUps(
            Plan plan, WorkloadReport after, Finding obstacle, Finding target) {
        if (plan.edits().size() >= MOST_EDITS
                || (obstacle.key().equals(target.key())
                        && !ENABLING.contains(plan.last().method()))) {
            return tier -> List.of();
        }
        return tier -> edits(after, obstacle, plan.last().body(), tier).stream()
                .filter(edit -> !plan.methods().contains(edit.method())
                        && !Lists.plus(plan.methods(), edit.method())
                                .containsAll(List.of(Edit.Method.ADD_FS_GROUP, Edit.Method.DROP_FS_GROUP)))
                // If this plan's change of user is what breaks a chown, that is no reason to remove the chown.
                .filter(edit -> edit.method() != Edit.Method.WITHOUT_CHOWN
                        || !plan.methods().contains(Edit.Method.USER))
                .filter(edit -> target.type() != FieldMisplaced.TYPE || edit.method() != Edit.Method.DROP_FS_GROUP)
                .toList();
    }
}
