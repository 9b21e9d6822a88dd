package dev.secperm.engine;

import dev.secperm.admission.Admission;
import dev.secperm.admission.PodValidation;
import dev.secperm.crash.CrashEvidence;
import dev.secperm.evidence.Lists;
import dev.secperm.files.FileModel;
import dev.secperm.files.PodFiles;
import dev.secperm.finding.Finding;
import dev.secperm.finding.admission.AdmissionFindings;
import dev.secperm.finding.crash.Confirmations;
import dev.secperm.finding.rules.LabelConflict;
import dev.secperm.finding.rules.Rules;
import dev.secperm.image.Images;
import dev.secperm.report.WorkloadReport;
import dev.secperm.snapshot.Snapshot;
import dev.secperm.workload.Workload;
import java.util.List;
import java.util.Map;

/** Predicts the files of an admitted pod and checks them. {@code explain}, {@code fix} and the webhook all judge a pod by this. */
public record PodAnalysis(Snapshot snapshot, Images images, Observations observations) {
    public WorkloadReport of(Workload workload, Admission admission) {
        PodFiles predicted = FileModel.predict(
                admission.changes().isEmpty() || PodValidation.passes(admission.object())
                        ? workload.withPod(admission.object())
                        : workload,
                snapshot,
                images,
                observations.containers().getOrDefault(workload.ref(), Map.of()));
        CrashEvidence evidence = observations.crashOf(workload.ref()).withReported(workload, snapshot);
        PodFiles files = evidence.addTo(predicted);
        List<Finding> findings =
                workload.stored() ? Confirmations.addTo(Rules.check(files), files, evidence) : Rules.check(files);
        return UnfilledValues.addTo(new WorkloadReport(
                admission,
                files,
                Lists.join(
                        Lists.join(AdmissionFindings.of(workload.resource(), admission), findings),
                        LabelConflict.of(files, snapshot)),
                List.of(),
                null));
    }
}
