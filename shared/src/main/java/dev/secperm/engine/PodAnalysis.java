package dev.secperm.engine;

import dev.secperm.admission.Admission;
import dev.secperm.admission.PodValidation;
import dev.secperm.crash.CrashEvidence;
import dev.secperm.crash.FileError;
import dev.secperm.evidence.Budget;
import dev.secperm.evidence.Lists;
import dev.secperm.files.FileModel;
import dev.secperm.files.PodFiles;
import dev.secperm.finding.Finding;
import dev.secperm.finding.admission.AdmissionFindings;
import dev.secperm.finding.crash.Confirmations;
import dev.secperm.finding.crash.Signs;
import dev.secperm.finding.rules.LabelConflict;
import dev.secperm.finding.rules.Rules;
import dev.secperm.fix.proof.Judge;
import dev.secperm.image.Images;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Resource;
import dev.secperm.report.WorkloadReport;
import dev.secperm.snapshot.Query;
import dev.secperm.snapshot.Snapshot;
import dev.secperm.workload.Workload;
import java.util.List;
import java.util.Map;

/** Predicts the files of an admitted pod and checks them. {@code explain}, {@code fix} and the webhook all judge a pod by this. */
public record PodAnalysis(Snapshot snapshot, Images images, Observations observations, Budget budget) implements Judge {

    /** A pod that admission is done with. */
    @Override
    public WorkloadReport explain(Workload pod) {
        return of(pod, Admission.untouched(pod.pod()));
    }

    @Override
    public PodAnalysis supposing(String image, long uid) {
        return new PodAnalysis(snapshot, images.supposing(image, uid), observations, budget);
    }

    public WorkloadReport of(Workload workload, Admission admission) {
        PodFiles predicted = FileModel.predict(
                admission.changes().isEmpty() || PodValidation.passes(admission.object())
                        ? workload.withPod(admission.object())
                        : workload,
                snapshot,
                images,
                observations.containers().getOrDefault(workload.ref(), Map.of()),
                budget);
        CrashEvidence evidence = evidenceOf(workload);
        PodFiles files = evidence.addTo(predicted);
        boolean hasRun = workload.stored() || (evidence.pasted() && !snapshot.edited());
        List<Finding> findings = hasRun
                ? Confirmations.addTo(
                        Rules.check(files), files, evidence, admission.remarks().notEvaluated())
                : Rules.check(files);
        List<Finding> all = Lists.join(
                Lists.join(AdmissionFindings.of(workload.resource(), admission), findings),
                LabelConflict.of(files, snapshot));
        return UnfilledValues.addTo(new WorkloadReport(
                admission,
                files,
                hasRun ? Signs.addTo(all, workload, files.version(), evidence) : all,
                List.of(),
                null));
    }

    /** A message that does not say what was tried is read in the light of the pod that printed it, not of an edit. */
    private CrashEvidence evidenceOf(Workload workload) {
        CrashEvidence evidence = observations.crashOf(workload.ref()).withReported(workload, snapshot);
        if (!evidence.anyFile(error -> error.type() == FileError.Type.DENIED)) {
            return evidence;
        }
        Snapshot before = snapshot.unedited();
        Resource pod = evidence.pod() == null && workload.resource().kind() == Kind.POD
                ? before.find(Query.one(
                                Kind.POD, workload.namespace(), workload.ref().name()))
                        .orNull()
                : evidence.pod();
        return pod == null || !pod.stored()
                ? evidence
                : evidence.settledBy(FileModel.predict(
                        Workload.of(pod),
                        before,
                        images,
                        observations.containers().getOrDefault(pod.ref(), Map.of()),
                        budget));
    }
}
