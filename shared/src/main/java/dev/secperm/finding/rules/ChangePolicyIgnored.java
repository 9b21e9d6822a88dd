package dev.secperm.finding.rules;

import dev.secperm.evidence.Cause;
import dev.secperm.files.PodFiles;
import dev.secperm.files.volumes.Backing;
import dev.secperm.files.volumes.FsGroupHandling;
import dev.secperm.files.volumes.VolumeState;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingType;
import dev.secperm.finding.Rule;
import dev.secperm.finding.Severity;
import dev.secperm.manifest.Field;
import java.util.function.Consumer;

/** {@code OnRootMismatch} is set where it can change nothing. {@code Always} is the default, and so no mistake. */
public final class ChangePolicyIgnored implements Rule {
    public static final FindingType TYPE = FindingType.of(
                    "change-policy-ignored", Severity.INFO, "no volume heeds fsGroupChangePolicy")
            .with(FindingType.Trait.FIXED_AS_NOTE);

    @Override
    public void check(PodFiles pod, Consumer<Finding> report) {
        Field<String> policy = pod.workload().security().fsGroupChangePolicy();
        if (policy == null || !pod.workload().security().onRootMismatch()) {
            return;
        }
        if (pod.fsGroup() == null || pod.volumes().stream().noneMatch(ChangePolicyIgnored::mayHeed)) {
            String why = pod.fsGroup() == null
                    ? "it only says when to apply fsGroup, and the pod has none"
                    : "only persistent storage that honours fsGroup heeds it; secret, configMap, downwardAPI, projected and emptyDir volumes never do";
            report.accept(Finding.of(TYPE, "fsGroupChangePolicy has no effect on this pod")
                    .at(policy.at())
                    .because(Cause.written("the pod sets it", policy))
                    .because(Cause.derived(why))
                    .cure("it does not keep fsGroup from changing the files of a Secret or ConfigMap."));
        }
    }

    private static boolean mayHeed(VolumeState volume) {
        Backing backing = volume.backing();
        FsGroupHandling.Effect effect = backing.fsGroup().effect();
        return !backing.projected()
                && backing.nature() != Backing.Nature.SCRATCH
                && (effect == FsGroupHandling.Effect.APPLIED || effect == FsGroupHandling.Effect.UNKNOWN);
    }
}
