package dev.secperm.engine;

import dev.secperm.admission.policy.Breakage;
import dev.secperm.evidence.Lists;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingDelta;
import dev.secperm.finding.FindingType;
import dev.secperm.manifest.Resource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tells an IdentityPolicy what its defaults do to one pod, and repairs that. */
public record FileBreakage(Analyses analyses) implements Breakage {

    @Override
    public List<String> caused(Resource pod, List<Resource> others) {
        List<Finding> caused = broken(analyses.findings(pod));
        for (Resource other : others) {
            caused = caused.isEmpty()
                    ? caused
                    : FindingDelta.between(analyses.findings(other), caused).harm();
        }
        return Lists.map(caused, Finding::line);
    }

    /** A replay must show the copy that the webhook will make, so it uses nothing that the webhook cannot see. */
    @Override
    public Repaired repaired(Resource pod, Resource sent, @Nullable String copyImage) {
        return new CopyRepair(analyses.asInTheWebhook(), copyImage).of(pod, sent);
    }

    static List<Finding> broken(List<Finding> findings) {
        return Lists.filter(
                findings, finding -> finding.serious() && !finding.type().is(FindingType.Trait.BREAKS_NOTHING));
    }
}
