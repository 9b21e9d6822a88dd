package dev.secperm.usecase;

import dev.secperm.admission.blame.ServerAnswer;
import dev.secperm.evidence.Unknown;
import dev.secperm.files.access.Observation;
import dev.secperm.manifest.Resource;
import dev.secperm.rbac.Can;
import dev.secperm.report.WorkloadReport;
import dev.secperm.workload.Workload;
import java.util.List;
import java.util.Map;

/** What only a live cluster can answer, beyond its objects. Nothing here changes it. */
public interface Cluster {
    /** What was seen in each container, by name, and why the others could not be looked into. */
    record Inspection(Map<String, Observation> seen, List<Unknown> unobserved) {}

    /** A dry run of the pod that a workload would make. */
    ServerAnswer dryRunPod(Workload workload);

    ServerAnswer dryRun(Resource object);

    Inspection inspect(WorkloadReport pod);

    /** Adds the verdict of an access review to the answer, if the caller may make one. */
    Can review(Can answer);
}
