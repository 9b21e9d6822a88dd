package dev.secperm.engine;

import dev.secperm.admission.Admission;
import dev.secperm.admission.policy.Breakage;
import dev.secperm.evidence.Lists;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingDelta;
import dev.secperm.finding.FindingType;
import dev.secperm.image.Images;
import dev.secperm.manifest.Resource;
import dev.secperm.snapshot.Snapshot;
import dev.secperm.workload.Workload;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** Tells an IdentityPolicy what its defaults do to one pod. Each version of the pod is analysed once. */
public final class FileBreakage implements Breakage {
    private final PodAnalysis analysis;
    private final Map<Resource, List<Finding>> findings = new IdentityHashMap<>();

    public FileBreakage(Snapshot snapshot, Images images) {
        this.analysis = new PodAnalysis(snapshot, images, Observations.NONE);
    }

    @Override
    public List<String> caused(Resource pod, List<Resource> others) {
        List<Finding> caused = Lists.filter(
                findings(pod), finding -> finding.serious() && !finding.type().is(FindingType.Trait.BREAKS_NOTHING));
        for (Resource other : others) {
            caused = caused.isEmpty()
                    ? caused
                    : FindingDelta.between(findings(other), caused).harm();
        }
        return Lists.map(caused, Finding::line);
    }

    private List<Finding> findings(Resource pod) {
        return findings.computeIfAbsent(
                pod,
                key -> analysis.of(Workload.of(pod), Admission.untouched(pod.body()))
                        .findings());
    }
}
