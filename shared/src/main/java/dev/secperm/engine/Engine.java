package dev.secperm.engine;

import dev.secperm.admission.Admission;
import dev.secperm.admission.Chain;
import dev.secperm.admission.Replay;
import dev.secperm.admission.blame.Blame;
import dev.secperm.admission.blame.FailedCreates;
import dev.secperm.admission.blame.ServerAnswer;
import dev.secperm.admission.podsecurity.PodSecurityLevel;
import dev.secperm.admission.request.Remarks;
import dev.secperm.admission.scc.NamespaceRanges;
import dev.secperm.admission.scc.SccPlugin;
import dev.secperm.admission.scc.Sccs;
import dev.secperm.evidence.Budget;
import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Evidence;
import dev.secperm.evidence.Lists;
import dev.secperm.fix.proof.Judge;
import dev.secperm.grant.SharedAccounts;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Resource;
import dev.secperm.rbac.DefaultRoles;
import dev.secperm.rbac.Rbac;
import dev.secperm.report.WorkloadReport;
import dev.secperm.snapshot.Derivation;
import dev.secperm.snapshot.Query;
import dev.secperm.snapshot.Snapshot;
import dev.secperm.workload.Workload;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Explains one workload in the light of a snapshot. It is a value, and reads nothing but its parts. */
public record Engine(Snapshot snapshot, Assumptions assumptions, Observations observations) implements Judge {

    public Engine on(Snapshot other) {
        return new Engine(other, assumptions, observations);
    }

    /** The same engine, in a world that has these new or edited objects too. */
    public Engine with(List<Resource> objects) {
        return on(snapshot.with(objects));
    }

    @Override
    public Engine supposing(String image, long uid) {
        return new Engine(snapshot, assumptions.with(assumptions.images().supposing(image, uid)), observations);
    }

    /** The engine that judges pods which do not exist yet. */
    public Engine forTrials() {
        return new Engine(snapshot, assumptions, observations.lasting());
    }

    public Rbac rbac() {
        return new Rbac(snapshot, onOpenShift() ? Sccs.ROLES : DefaultRoles.KUBERNETES);
    }

    public boolean onOpenShift() {
        return assumptions.openshift() || snapshot.derived(new SignOfOpenShift());
    }

    private record SignOfOpenShift() implements Derivation<Boolean> {
        @Override
        public Boolean from(Snapshot snapshot) {
            return !snapshot.known(Kind.SCC, "").isEmpty()
                    || Lists.any(snapshot.known(Kind.NAMESPACE, ""), NamespaceRanges::annotated);
        }
    }

    public Replay replay() {
        return new Replay(
                snapshot,
                Chain.of(
                        assumptions.openshift(),
                        () -> new FileBreakage(Analyses.of(snapshot, assumptions.images())),
                        assumptions.kyverno()),
                assumptions.actor());
    }

    public SharedAccounts sharedAccounts() {
        return new SharedAccounts(new SccPlugin(assumptions.openshift()), replay(), rbac());
    }

    @Override
    public WorkloadReport explain(Workload workload) {
        return RivalCopies.judge(
                snapshot.seenFrom(workload.resource()),
                seen -> new PodAnalysis(seen, assumptions.images(), observations, Budget.UNLIMITED)
                        .of(workload, on(seen).admit(workload)));
    }

    /**
     * Adds the findings of the workload's failing pod, which can have faults that its template does not show. Trials
     * leave this out, since no edit reaches a pod that exists already.
     */
    public WorkloadReport withFailingPod(WorkloadReport written) {
        RequestReports requests = new RequestReports(this);
        WorkloadReport template = requests.addTo(written);
        Resource pod = failingPod(template.workload().resource());
        if (pod == null) {
            return template;
        } else if (Blame.outOfDate(pod, snapshot)) {
            return template.withRemark(
                    Cause.of(pod.ref().display() + " fails, but was made from an older template", Evidence.OBSERVED)
                            .in(pod.ref()));
        }
        WorkloadReport ofPod = forTrials().explain(Workload.of(pod));
        return template.withFindingsOf(snapshot.edited() ? ofPod : requests.addTo(ofPod));
    }

    /** The failing pod of this workload, if it was made from an older template; else null. */
    public @Nullable Resource outdatedPod(Resource workload) {
        Resource pod = failingPod(workload);
        return pod != null && Blame.outOfDate(pod, snapshot) ? pod : null;
    }

    private @Nullable Resource failingPod(Resource workload) {
        Resource pod = observations.crashOf(workload.ref()).pod();
        return pod == null
                        || workload.kind() == Kind.POD
                        || beforeEdit(workload) != null
                        || (workload.kind() == null && snapshot.edited())
                ? null
                : pod;
    }

    /** The stored controller that this one is an edit of; null if it is none. */
    private @Nullable Resource beforeEdit(Resource workload) {
        Query query = workload.stored() && workload.kind() != Kind.POD && workload.kind() != null
                ? Query.of(workload.ref())
                : null;
        Resource stored = query == null ? null : snapshot.unedited().find(query).orNull();
        return stored == null || Nodes.same(stored.spec(), workload.spec()) ? null : stored;
    }

    /** A stored pod as it was admitted, and any other workload's pod as it will be. */
    public Admission admit(Workload workload) {
        if (workload.stored()) {
            return new Blame(snapshot, replay()).ofStored(workload.resource());
        }
        Resource namespace = snapshot.find(Query.one(Kind.NAMESPACE, "", workload.namespace()))
                .orNull();
        boolean policed = assumptions.openshift()
                || snapshot.mayHoldPolicies()
                || (namespace != null
                        && (PodSecurityLevel.labelled(namespace) || NamespaceRanges.annotated(namespace)));
        Admission admission = policed
                ? replay().pod(workload)
                : Admission.untouched(workload.pod()).withRemarks(Remarks.NO_POLICIES);
        if (FailedCreates.bearOn(workload.resource()) && !foreseenBeforeEdit(workload)) {
            admission = admission.withRemarks(FailedCreates.addTo(
                    admission.remarks(),
                    workload.resource(),
                    snapshot,
                    other -> on(other).replay().pod(workload).remarks()));
        }
        ServerAnswer dryRun =
                assumptions.server() == null ? null : assumptions.server().apply(workload);
        Admission result =
                dryRun == null ? admission : new Blame(snapshot, replay()).ofDryRun(workload, admission, dryRun);
        return workload.resource().stored()
                ? Blame.withTemplateChanges(result, workload.resource(), workload.template())
                : result;
    }

    /**
     * Whether the replay also refuses the pod as it was before the edit. If so, the replay can tell whether the edit
     * cures the refusal that the cluster reported. If not, {@link FailedCreates} weighs that refusal.
     */
    private boolean foreseenBeforeEdit(Workload workload) {
        Resource earlier = beforeEdit(workload.resource());
        return (earlier != null || snapshot.edited())
                && !on(snapshot.unedited())
                        .replay()
                        .pod(earlier == null ? workload : workload.withBody(earlier.body()))
                        .remarks()
                        .refusals()
                        .isEmpty();
    }
}
