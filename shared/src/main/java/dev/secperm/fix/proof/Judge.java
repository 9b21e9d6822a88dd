package dev.secperm.fix.proof;

import dev.secperm.report.WorkloadReport;
import dev.secperm.workload.Workload;

/** Whatever runs a workload through the pipeline. */
public interface Judge {
    WorkloadReport explain(Workload workload);

    /** A judge that takes this image to run as this uid. */
    Judge supposing(String image, long uid);
}
