package dev.secperm.fix;

import dev.secperm.engine.Engine;
import dev.secperm.evidence.Lists;
import dev.secperm.finding.Finding;
import dev.secperm.fix.proof.Trial;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.report.WorkloadReport;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Checks a fix against the cluster as it is today. People fix their workloads before they apply a new policy, so a fix must not count
 * on what that policy will fill in, such as an fsGroup. Where a file replaces a policy, the cluster's version is in force until then.
 */
final class PendingPolicies {

    /** A finding that the fix would cause or leave until the policies are applied, in the report of that time. */
    record Harm(List<ObjectRef> policies, boolean replacing, WorkloadReport report, Finding finding) {

        /** The help of a finding that the edit with this title would cure, were it not for this harm. */
        String help(Finding target, String edit) {
            return replacing
                    ? "secperm found no change that works under both the cluster's policies and the new ones.\n"
                            + "once the new ones are applied, you can " + edit + ". If you do that now, "
                            + finding.message() + "."
                    : target.ownHelp() + "\none could " + edit + ", but wherever "
                            + Lists.inWords(Lists.map(policies, ObjectRef::display)) + " is not in force, "
                            + finding.message() + ".";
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

    /** Null if, under today's policies too, the edit cures the target, if any, and leaves the workload no worse off. */
    @Nullable
    Harm harmOf(Trial trial, @Nullable Finding target) {
        List<ObjectRef> pending = Lists.filter(trial.after().admission().changedBy(), engine.snapshot()::isPending);
        // The cluster's version may change or refuse a pod that the new one leaves alone.
        boolean replacing = engine.snapshot().replacesPolicies();
        if (pending.isEmpty() && !replacing) {
            return null;
        }
        Today today = known.computeIfAbsent(pending, policies -> {
            Engine inForce = engine.on(engine.snapshot().beforeApplying(policies));
            return new Today(inForce, inForce.explain(before.written()));
        });
        WorkloadReport after = today.engine.explain(trial.after().written());
        Trial now = new Trial(today.engine, today.before, after);
        List<Finding> harm = today.before.findings().stream()
                .filter(finding ->
                        target != null && finding.serious() && finding.key().equals(target.key()))
                .findFirst()
                .map(now::obstacles)
                .orElseGet(now.delta()::harm);
        return harm.isEmpty() ? null : new Harm(pending, replacing, after, harm.get(0));
    }
}
