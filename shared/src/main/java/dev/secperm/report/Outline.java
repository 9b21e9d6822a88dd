package dev.secperm.report;

import dev.secperm.admission.request.Remark;
import dev.secperm.admission.request.Remarks;
import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Unknown;
import dev.secperm.finding.Finding;
import dev.secperm.finding.Severity;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Resource;
import dev.secperm.workload.Container;
import dev.secperm.workload.Workload;
import java.util.List;

/**
 * What the end of a report says about one workload. It is small, so a long run can keep it and drop the workload's tree and files.
 *
 * @param workload the pod or template that was judged, which in a survey is not the subject
 * @param storedPod whether that is a pod which admission has seen already
 * @param stuck whether it is stuck, and no error says why
 * @param pods how many pods it stands for in a survey
 */
public record Outline(
        Resource subject,
        ObjectRef workload,
        boolean storedPod,
        ObjectRef account,
        List<Finding> findings,
        List<Unknown> unknowns,
        List<String> unreadImages,
        List<Remark.NotEvaluated> notEvaluated,
        boolean noPolicies,
        boolean stuck,
        int pods) {

    public static Outline of(WorkloadReport report) {
        return of(report, report.subject(), report.findings());
    }

    /** With this copy of the subject, and these copies of the findings. */
    public static Outline of(WorkloadReport report, Resource subject, List<Finding> findings) {
        Workload workload = report.workload();
        Remarks remarks = report.admission().remarks();
        return new Outline(
                subject,
                workload.ref(),
                workload.stored(),
                Bindings.accountOf(workload),
                findings,
                Lists.join(
                        Lists.join(report.files().unknowns(), report.admission().unknowns()), report.unexplained()),
                Lists.filter(
                        Lists.map(workload.containers(), Container::image),
                        image -> !Lists.any(
                                report.files().containers(),
                                files -> files.image().wasReadWhole()
                                        && files.container().image().equals(image))),
                remarks.notEvaluated(),
                remarks.all().contains(new Remark.NoPolicies()),
                report.stuck() != null && !Lists.any(findings, finding -> finding.severity() == Severity.ERROR),
                report.replicas() == null ? 0 : report.replicas().pods().size());
    }
}
