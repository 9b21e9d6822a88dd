package dev.secperm.finding.rules;

import dev.secperm.evidence.Cause;
import dev.secperm.files.PodFiles;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingType;
import dev.secperm.finding.Rule;
import dev.secperm.finding.Severity;
import dev.secperm.manifest.Field;
import dev.secperm.workload.PodSecurity;
import java.util.function.Consumer;

/** The pod's sandbox gets the pod-level ids only, and containerd refuses a group without a user for it. */
public final class GroupWithoutUser implements Rule {
    public static final FindingType TYPE = FindingType.of(
                    "group-without-user", Severity.WARNING, "the pod sets runAsGroup but no runAsUser")
            .with(FindingType.Trait.RESTS_ON_IDS);

    @Override
    public void check(PodFiles pod, Consumer<Finding> report) {
        PodSecurity security = pod.workload().security();
        Field<Long> group = security.runAsGroup();
        boolean provedHarmless = pod.workload().stored()
                && "Running".equals(pod.workload().resource().status().text("phase"));

        if (group != null && security.runAsUser() == null && !provedHarmless && !pod.onOpenShift()) {
            report.accept(
                    Finding.of(TYPE, "containerd may refuse to start the pod: it sets runAsGroup but no runAsUser")
                            .at(group.at())
                            .because(Cause.written("the pod sets a group", group))
                            .because(Cause.derived(
                                    "the pod's sandbox gets that group and no user, whatever the containers set"))
                            .cure("set runAsUser beside it."));
        }
    }
}
