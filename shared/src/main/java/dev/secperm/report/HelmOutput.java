package dev.secperm.report;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Position;
import dev.secperm.workload.Pods;

/** Notices manifests that Helm has rendered for another kind of cluster. */
public final class HelmOutput {
    public static final String ADVICE =
            "this looks like what Helm renders for a cluster without security.openshift.io/v1. "
                    + "Many charts leave out their fixed ids where they see that API: use --chart, or give helm template --api-versions security.openshift.io/v1";

    private HelmOutput() {}

    /** For a report of an OpenShift cluster: whether a piped template is refused while it fixes a user or a group. */
    public static boolean ignoresOpenShift(Report report) {
        return Lists.any(
                report.workloads(),
                workload -> workload.subject().body().at() instanceof Position at
                        && at.template() != null
                        && at.origin() == null
                        && !workload.admission().remarks().refusals().isEmpty()
                        && fixesAnId(workload.written().pod()));
    }

    private static boolean fixesAnId(Mapping pod) {
        return Lists.any(
                Lists.plus(Lists.map(Pods.containers(pod), Pods.Slot::context), Pods.context(pod)),
                context -> context.has("runAsUser") || context.has("fsGroup"));
    }
}
