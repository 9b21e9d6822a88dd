package dev.secperm.report;

import dev.secperm.admission.Admission;
import dev.secperm.finding.admission.AdmissionFindings;
import java.util.ArrayList;
import dev.secperm.manifest.BadInputException;
import dev.secperm.admission.blame.Blame;
import dev.secperm.admission.Chain;
import dev.secperm.admission.blame.FailedCreates;
import dev.secperm.files.FileModel;
import java.util.IdentityHashMap;
import dev.secperm.manifest.InputError;
import dev.secperm.manifest.Kind;
import java.util.LinkedHashSet;
import java.util.List;
import dev.secperm.evidence.Lists;
import java.util.Map;
import dev.secperm.admission.constraints.NamespaceRanges;
import org.jspecify.annotations.Nullable;
import dev.secperm.files.PodFiles;
import dev.secperm.admission.podsecurity.PodSecurityLevel;
import dev.secperm.snapshot.Query;
import dev.secperm.admission.Replay;
import dev.secperm.manifest.Resource;
import dev.secperm.finding.rules.Rules;
import dev.secperm.admission.blame.ServerAnswer;
import java.util.Set;
import dev.secperm.snapshot.Snapshot;
import dev.secperm.workload.Workload;

/** Explains objects in the light of a snapshot. It reads nothing but its arguments. */
public final class Engine {
    private final Snapshot snapshot;
    private final Assumptions assumptions;
    private final Map<Resource, Object> parsedPolicies = new IdentityHashMap<>();
    private @Nullable Chain chain;
    private long chainRevision;

    public Engine(Snapshot snapshot, Assumptions assumptions) {
        this.snapshot = snapshot;
        this.assumptions = assumptions;
    }

    public Snapshot snapshot() { return snapshot; }

    public Replay replay() { return new Replay(snapshot, this::chain, assumptions.actor()); }

    /** Objects that neither run pods nor are policies pass quietly. */
    public Report explain(List<Resource> subjects, Sightings sightings) {
        List<WorkloadReport> workloads = new ArrayList<>();
        Set<InputError> errors = new LinkedHashSet<>();
        for (Resource subject : subjects) {
            try {
                Workload workload = Workload.of(subject);
                if (workload != null) {
                    WorkloadReport report = explain(workload, sightings);
                    workloads.add(report);
                    errors.addAll(report.admission().remarks().errors());
                }
            } catch (BadInputException e) {
                errors.add(e.error().about(subject.ref()));
            }
        }
        List<ObjectReport> objects = PolicyReports.of(subjects, this::chain);
        return new Report(workloads, objects, List.of(), Lists.join(policyErrors(), List.copyOf(errors)));
    }

    public WorkloadReport explain(Workload workload, Sightings sightings) {
        Admission admission = admit(workload, sightings.dryRuns().get(workload.ref()));
        PodFiles files = FileModel.predict(workload.withPod(admission.object()), snapshot, assumptions.imageUsers(), sightings.containers().getOrDefault(workload.ref(), Map.of()));
        return new WorkloadReport(admission, files, Lists.join(AdmissionFindings.of(workload.resource(), admission), Rules.check(files)), null);
    }

    /** The bad policies among those that the run so far has needed. */
    public List<InputError> policyErrors() { return chain == null ? List.of() : List.copyOf(chain.policies().errors()); }

    private Admission admit(Workload workload, @Nullable ServerAnswer dryRun) {
        Blame blame = new Blame(snapshot, replay());
        if (workload.stored()) {
            return blame.ofStored(workload.resource());
        }
        Resource namespace = snapshot.find(Query.one(Kind.NAMESPACE, "", workload.namespace())).orNull();
        boolean policed = assumptions.openshift() || snapshot.mayHoldPolicies() || (namespace != null && (PodSecurityLevel.labelled(namespace) || NamespaceRanges.annotated(namespace)));
        Admission admission = policed ? replay().pod(workload) : Admission.untouched(workload.pod());
        FailedCreates.add(workload.resource(), snapshot, admission.remarks());
        return dryRun == null ? admission : blame.ofDryRun(workload, admission, dryRun);
    }

    /** The policies are read when they are first needed, and again once the snapshot has grown. */
    private Chain chain() {
        if (chain == null || chainRevision != snapshot.revision()) {
            chain = new Chain(snapshot, assumptions.openshift(), new FileBreakage(snapshot, assumptions.imageUsers()), parsedPolicies);
            chainRevision = snapshot.revision();
        }
        return chain;
    }
}
