package dev.secperm.fix.proof;

import dev.secperm.report.WorkloadReport;
import dev.secperm.workload.Workload;

/** Whatever runs a workload through the pipeline. */
public interface Judge {
    WorkloadReport explain(Workload workload);

    /** The same, told what an image runs as. */
    Judge supposing(String image, long uid);
}
