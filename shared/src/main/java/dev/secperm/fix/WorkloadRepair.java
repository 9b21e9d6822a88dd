package dev.secperm.fix;

import dev.secperm.engine.Engine;
import dev.secperm.evidence.Lists;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingKey;
import dev.secperm.finding.FindingType;
import dev.secperm.report.WorkloadReport;
import dev.secperm.workload.Workload;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Fixes one workload's findings in turn. Each fix removes a finding and adds none, so this ends. */
final class WorkloadRepair {
    private static final int ALTERNATIVES = 4;

    private final Engine engine;
    private final FixOptions options;
    private final Repair.@Nullable Chooser chooser;
    private final TrialBudget budget = new TrialBudget();
    private final Set<List<@Nullable Object>> declined = new HashSet<>();
    private final Set<FindingKey> notes = new HashSet<>();
    private FixSearch search;

    WorkloadRepair(Engine engine, Workload workload, FixOptions options, Repair.@Nullable Chooser chooser) {
        this.engine = engine;
        this.options = options;
        this.chooser = chooser;
        this.search = new FixSearch(engine, FixSearch.start(engine, workload), options, budget);
        search.before().findings().stream()
                .filter(finding -> !finding.worthFixing())
                .forEach(note -> notes.add(note.key()));
    }

    /** Hands over each fix, and returns the findings that are left. */
    List<Finding> run(Consumer<Fix> made) {
        // A fix can clear the way for an earlier finding, so those that had none get another pass.
        for (boolean progress = true; progress; ) {
            Set<List<@Nullable Object>> passed = new HashSet<>(declined);
            progress = false;
            for (Finding next = next(passed); next != null; next = next(passed)) {
                if (fix(next, made)) {
                    progress = true;
                } else {
                    passed.add(identity(next));
                }
            }
        }
        return Lists.map(
                search.before().withoutFollowOns().findings(),
                finding -> wanted(finding) && !declined.contains(identity(finding)) && !options.safeOnly()
                        ? search.withObstacle(finding)
                        : finding);
    }

    private @Nullable Finding next(Set<List<@Nullable Object>> passed) {
        return search.before().withoutFollowOns().findings().stream()
                .filter(finding -> !passed.contains(identity(finding)) && wanted(finding))
                .findFirst()
                .orElse(null);
    }

    private boolean fix(Finding finding, Consumer<Fix> made) {
        List<FixSearch.Proved> alternatives = search.fixes(finding, chooser == null ? 1 : ALTERNATIVES);
        if (alternatives.isEmpty()) {
            return false;
        }
        List<Fix> offered = Lists.map(alternatives, proved -> Reconciler.addRisk(proved.fix()));
        Fix chosen = chooser == null ? offered.get(0) : chooser.choose(offered);
        if (chosen == null || (options.safeOnly() && !chosen.safe())) {
            declined.add(identity(finding));
            return false;
        }
        FixSearch.Proved proved = alternatives.get(IntStream.range(0, offered.size())
                .filter(i -> offered.get(i) == chosen)
                .findFirst()
                .orElseThrow());
        List<Fix> repeats = chooser == null ? new AlikeFindings(search).repeat(proved) : List.of();
        made.accept(chosen);
        repeats.forEach(fix -> made.accept(Reconciler.addRisk(fix)));
        WorkloadReport after = repeats.isEmpty()
                ? proved.trial().after()
                : engine.forTrials()
                        .explain(search.before()
                                .workload()
                                .withBody(repeats.get(repeats.size() - 1).after()));
        search = new FixSearch(engine, after, options, budget);
        return true;
    }

    /** A widened mode that was only a note at the start stays unfixed, even if an earlier fix lets a policy widen it instead. */
    private boolean wanted(Finding finding) {
        return !(finding.type().is(FindingType.Trait.WIDENING) && notes.contains(finding.key()))
                && options.wants(search.before().workload().resource(), finding);
    }

    private static List<@Nullable Object> identity(Finding finding) {
        return Arrays.asList(finding.key(), finding.place().source());
    }
}
