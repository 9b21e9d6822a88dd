package dev.secperm.usecase;

import dev.secperm.engine.Engine;
import dev.secperm.engine.PodAnalysis;
import dev.secperm.evidence.Budget;
import dev.secperm.evidence.Lists;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingKey;
import dev.secperm.finding.FindingType;
import dev.secperm.finding.rules.DirectoryNotEmpty;
import dev.secperm.fix.Repair;
import dev.secperm.fix.proof.Judge;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Resource;
import dev.secperm.workload.Workload;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** What a repair leaves of a workload's findings. Its trials judge only the template, not the account or the failing pod. */
record FindingsLeft(Engine engine, Repair repair) {
    private static final String REPLACE_THE_POD =
            "the template needs no change. A policy now cures this in every new pod, so delete the failing one.";

    List<Finding> of(List<Finding> reported) {
        Resource original = repair.original();
        if (!original.stored() && !engine.observations().crashOf(original.ref()).pasted()) {
            return Lists.join(repair.left(), Lists.filter(reported, FindingsLeft::ofAccount));
        }
        Set<FindingKey> judged = keys(engine.forTrials(), original);
        List<Finding> beyond = Lists.filter(reported, finding -> ofAccount(finding) || !judged.contains(finding.key()));
        Set<FindingKey> cured = beyond.isEmpty() ? Set.of() : curedInOlderPods();
        // An edit replaces the failing pod. Without one, the pod keeps its fault until somebody deletes it.
        return Lists.join(
                Lists.map(repair.left(), finding -> asReported(finding, reported)),
                repair.edits()
                        ? Lists.filter(beyond, finding -> !cured.contains(finding.key()))
                        : Lists.map(
                                beyond,
                                finding ->
                                        cured.contains(finding.key()) ? finding.withHelp(REPLACE_THE_POD) : finding));
    }

    private static boolean ofAccount(Finding finding) {
        return finding.type().is(FindingType.Trait.RBAC);
    }

    /** A trial only guesses what a volume holds, while the report may have the program's word for it. */
    private static Finding asReported(Finding left, List<Finding> reported) {
        return left.type() != DirectoryNotEmpty.TYPE
                ? left
                : reported.stream()
                        .filter(finding -> finding.key().equals(left.key()))
                        .findFirst()
                        .orElse(left);
    }

    /**
     * A pod that is older than a policy has the faults of its template without that policy. Such a fault is cured if the
     * repaired template is free of it in today's cluster.
     */
    private Set<FindingKey> curedInOlderPods() {
        Engine trials = engine.forTrials();
        Engine today = trials.on(trials.snapshot().beforeApplying(pendingMutators()));
        Judge unpoliced = new PodAnalysis(
                trials.snapshot(), trials.assumptions().images(), trials.observations(), Budget.UNLIMITED);
        Set<FindingKey> cured = keys(today, repair.original());
        cured.addAll(keys(unpoliced, repair.original()));
        cured.removeAll(keys(today, repair.result()));
        return cured;
    }

    private List<ObjectRef> pendingMutators() {
        return Stream.of(repair.original(), repair.result())
                .flatMap(object -> Workload.in(object).stream())
                .flatMap(workload -> engine.admit(workload).changedBy().stream())
                .distinct()
                .filter(engine.snapshot()::isPending)
                .toList();
    }

    private static Set<FindingKey> keys(Judge judge, Resource object) {
        Set<FindingKey> keys = new HashSet<>();
        Workload.in(object)
                .forEach(workload -> judge.explain(workload).findings().forEach(finding -> keys.add(finding.key())));
        return keys;
    }
}
