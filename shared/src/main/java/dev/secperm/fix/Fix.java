package dev.secperm.fix;

import dev.secperm.evidence.Lists;
import dev.secperm.finding.Finding;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Resource;
import java.util.List;

/**
 * A proved change that cures a finding.
 *
 * @param about the object that has the finding
 * @param before the object that it changes
 * @param risks how it changes behaviour, and what it assumes
 */
public record Fix(Finding finding, Resource about, String title, List<String> risks, Resource before, Mapping after) {
    public boolean safe() {
        return risks.isEmpty();
    }

    public List<String> costs() {
        return before.kind() != null && before.kind().runsPods() && before.kind() != Kind.CRON_JOB
                ? Lists.plus(risks, "pods that are running restart")
                : risks;
    }

    public Fix withRisk(String risk) {
        return new Fix(finding, about, title, Lists.plus(risks, risk), before, after);
    }
}
