package dev.secperm.fix;

import dev.secperm.evidence.Lists;
import dev.secperm.finding.Finding;
import dev.secperm.fix.cures.Edit;
import dev.secperm.manifest.Difference;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Resource;
import dev.secperm.workload.Pods;
import java.util.Arrays;
import java.util.List;

/**
 * A proved change that cures a finding.
 *
 * @param about the object that has the finding
 * @param before the object that it changes
 * @param methods how each of its edits works; empty for a change of roles, bindings or accounts
 * @param risks how it changes behaviour, and what it assumes
 */
public record Fix(
        Finding finding,
        Resource about,
        String title,
        List<Edit.Method> methods,
        List<String> risks,
        Resource before,
        Mapping after) {
    public boolean safe() {
        return risks.isEmpty();
    }

    public List<String> costs() {
        return Pods.areRunBy(before) && before.kind() != Kind.CRON_JOB && after != before.body()
                ? Lists.plus(risks, "pods that are running restart")
                : risks;
    }

    public Fix withRisk(String risk) {
        return new Fix(finding, about, title, methods, Lists.plus(risks, risk), before, after);
    }

    public List<Difference> changes() {
        return Difference.between(before.body(), after);
    }

    /** A key by which two runs recognise the same fix, even if they made different fixes before it. */
    public Object identity() {
        return Arrays.asList(before.identity(), finding.key(), finding.place().source(), methods);
    }
}
