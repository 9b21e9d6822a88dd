package dev.secperm.plugin.live;

import dev.secperm.admission.blame.ServerAnswer;
import dev.secperm.manifest.Resource;
import dev.secperm.plugin.api.ApiClient;
import dev.secperm.rbac.Can;
import dev.secperm.report.WorkloadReport;
import dev.secperm.usecase.Cluster;
import dev.secperm.workload.Workload;

/** The questions that only the cluster itself can answer. */
public record LiveCluster(ApiClient api, Discovery discovery) implements Cluster {
    @Override
    public ServerAnswer dryRunPod(Workload workload) {
        return new DryRuns(api, discovery).pod(workload);
    }

    @Override
    public ServerAnswer dryRun(Resource object) {
        return new DryRuns(api, discovery).object(object);
    }

    @Override
    public Inspection inspect(WorkloadReport pod) {
        return new Observer(api).observe(pod);
    }

    @Override
    public Can review(Can answer) {
        return AccessReviews.check(api, answer);
    }
}
