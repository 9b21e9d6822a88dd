package dev.secperm.fix;

import dev.secperm.admission.Admission;
import dev.secperm.engine.Engine;
import dev.secperm.evidence.Lists;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingDelta;
import dev.secperm.fix.proof.Trial;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.report.WorkloadReport;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Checks a fix against the cluster as it is today. People fix their workloads before they apply a new policy, so a fix must not count
 * on what that policy will fill in, such as an fsGroup.
 */
final class PendingPolicies {

    /** A finding that the fix would cause until these policies are applied, in the report of that time. */
    record Harm(List<ObjectRef> policies, WorkloadReport report, Finding finding) {

        String text() {
            return "wherever " + Lists.inWords(Lists.map(policies, ObjectRef::display)) + " is not in force, "
                    + finding.message();
        }
    }

    private record Today(Engine engine, WorkloadReport before) {}

    private final Engine engine;
    private final WorkloadReport before;
    private final Map<List<ObjectRef>, Today> known = new HashMap<>();

    PendingPolicies(Engine engine, WorkloadReport before) {
        this.engine = engine;
        this.before = before;
    }

    /** Null if the edited workload is no worse off without the policies than the unedited one. */
    @Nullable
    Harm harmOf(Trial trial) {
        List<Admission.Change> changes = trial.after().admission().changes();
        List<ObjectRef> pending = changes.isEmpty()
                ? List.of()
                : changes.stream()
                        .map(change -> change.by().by())
                        .filter(Objects::nonNull)
                        .distinct()
                        .filter(engine.snapshot()::isPending)
                        .toList();
        if (pending.isEmpty()) {
            return null;
        }
        Today today = known.computeIfAbsent(pending, policies -> {
            Engine without = engine.on(engine.snapshot().without(policies));
            return new Today(without, without.explain(before.written()));
        });
        WorkloadReport after = today.engine.explain(trial.after().written());
        List<Finding> harm =
                FindingDelta.between(today.before.findings(), after.findings()).harm();
        return harm.isEmpty() ? null : new Harm(pending, after, harm.get(0));
    }
}
