package dev.secperm.engine;

import dev.secperm.admission.Admission;
import dev.secperm.admission.Chain;
import dev.secperm.admission.Replay;
import dev.secperm.admission.blame.Blame;
import dev.secperm.admission.blame.FailedCreates;
import dev.secperm.admission.blame.ServerAnswer;
import dev.secperm.admission.podsecurity.PodSecurityLevel;
import dev.secperm.admission.scc.NamespaceRanges;
import dev.secperm.admission.scc.Sccs;
import dev.secperm.crash.CrashEvidence;
import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Evidence;
import dev.secperm.evidence.Lists;
import dev.secperm.files.FileModel;
import dev.secperm.files.PodFiles;
import dev.secperm.finding.Finding;
import dev.secperm.finding.admission.AdmissionFindings;
import dev.secperm.finding.crash.Confirmations;
import dev.secperm.finding.rules.Rules;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.InputError;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Resource;
import dev.secperm.rbac.Rbac;
import dev.secperm.report.ObjectReport;
import dev.secperm.report.Report;
import dev.secperm.report.WorkloadReport;
import dev.secperm.snapshot.Query;
import dev.secperm.snapshot.Snapshot;
import dev.secperm.workload.Workload;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Explains objects in the light of a snapshot. It reads nothing but its arguments. */
public final class Engine {

    private final Snapshot snapshot;
    private final Snapshot unedited;
    private final Assumptions assumptions;
    private final Map<Resource, Object> parsedPolicies;
    private final Map<ObjectRef, CrashEvidence> heard;
    private @Nullable Chain chain;
    private long chainRevision;

    public Engine(Snapshot snapshot, Assumptions assumptions) {
        this(snapshot, snapshot, assumptions, new IdentityHashMap<>(), new HashMap<>());
    }

    private Engine(
            Snapshot snapshot,
            Snapshot unedited,
            Assumptions assumptions,
            Map<Resource, Object> parsedPolicies,
            Map<ObjectRef, CrashEvidence> heard) {
        this.heard = heard;
        this.parsedPolicies = parsedPolicies;
        this.snapshot = snapshot;
        this.unedited = unedited;
        this.assumptions = assumptions;
    }

    /** The same engine, told what an image runs as. */
    public Engine supposing(String image, long uid) {
        return new Engine(
                snapshot,
                unedited,
                new Assumptions(
                        assumptions.imageUsers().with(image, uid), assumptions.openshift(), assumptions.actor()),
                parsedPolicies,
                heard);
    }

    /** The same engine, in a world that has these objects too. */
    public Engine with(List<Resource> objects) {
        return new Engine(snapshot.with(objects), unedited, assumptions, parsedPolicies, heard);
    }

    /** Takes note of what a workload's containers have complained of. It holds for each later try at a fix, too. */
    public void hear(ObjectRef workload, CrashEvidence evidence) {
        heard.put(workload, evidence);
        Optional.ofNullable(evidence.pod()).ifPresent(pod -> heard.put(pod.ref(), evidence));
    }

    /** The pod that was heard failing for this workload, if it was made from an older template; else null. */
    public @Nullable Resource outdatedPod(Resource workload) {
        Resource pod = failingPod(workload);
        return pod != null && Blame.outOfDate(pod, snapshot) ? pod : null;
    }

    /** OpenShift's own roles count wherever there is a sign of it. */
    public Rbac rbac() {
        boolean openshift = assumptions.openshift()
                || !snapshot.known(Kind.SCC, "").isEmpty()
                || snapshot.known(Kind.NAMESPACE, "").stream().anyMatch(NamespaceRanges::annotated);
        return new Rbac(snapshot, openshift ? Sccs.DEFAULTS : List.of(), Map.of());
    }

    public Snapshot snapshot() {
        return snapshot;
    }

    public Replay replay() {
        return new Replay(snapshot, this::chain, assumptions.actor());
    }

    /** Objects that neither run pods nor are policies, roles or bindings pass quietly. */
    public Report explain(List<Resource> subjects, Observations sightings) {
        List<Report> parts = Lists.mapSideBySide(subjects, subject -> explain(subject, sightings));
        List<ObjectReport> objects = PolicyReports.of(subjects, this::chain);
        Report report = new Report(
                parts.stream().flatMap(part -> part.workloads().stream()).toList(),
                objects,
                List.of(),
                Stream.concat(policyErrors().stream(), parts.stream().flatMap(part -> part.errors().stream()))
                        .distinct()
                        .toList());
        return new BindingReports(this).addTo(report, subjects);
    }

    private Report explain(Resource subject, Observations sightings) {
        try {
            Workload workload = Workload.of(subject);
            if (workload == null) {
                return new Report(List.of(), List.of(), List.of(), List.of());
            }
            WorkloadReport report = withFailingPod(explain(workload, sightings));
            return new Report(
                    List.of(report),
                    List.of(),
                    List.of(),
                    List.copyOf(report.admission().remarks().errors()));
        } catch (BadInputException e) {
            return new Report(List.of(), List.of(), List.of(), List.of(e.error().about(subject.ref())));
        }
    }

    public WorkloadReport explain(Workload workload, Observations sightings) {
        Admission admission;
        // Chains keep caches, which engines made from this one share. The file model is pure and needs no lock.
        synchronized (parsedPolicies) {
            admission = admit(workload, sightings.dryRuns().get(workload.ref()));
        }
        PodFiles files = FileModel.predict(
                workload.withPod(admission.object()),
                snapshot,
                assumptions.imageUsers(),
                sightings.containers().getOrDefault(workload.ref(), Map.of()));
        CrashEvidence evidence =
                heard.getOrDefault(workload.ref(), CrashEvidence.NONE).withReported(workload, snapshot);
        PodFiles needed = evidence.addTo(files);
        List<Finding> findings =
                workload.stored() ? Confirmations.addTo(Rules.check(needed), needed, evidence) : Rules.check(needed);
        return new WorkloadReport(
                admission,
                needed,
                Lists.join(AdmissionFindings.of(workload.resource(), admission), findings),
                null,
                null);
    }

    /** A template cannot show all that is wrong with its pods. Fixes are proved without this, since no edit reaches that pod. */
    private WorkloadReport withFailingPod(WorkloadReport template) {
        Resource pod = failingPod(template.workload().resource());
        if (pod == null) {
            return template;
        } else if (pod == outdatedPod(template.workload().resource())) {
            template.admission()
                    .remarks()
                    .context()
                    .add(Cause.of(
                                    pod.ref().display() + " fails, but was made from an older template",
                                    Evidence.OBSERVED)
                            .in(pod.ref()));
            return template;
        }
        return template.withFindingsOf(explain(Objects.requireNonNull(Workload.of(pod)), Observations.NONE));
    }

    private @Nullable Resource failingPod(Resource workload) {
        Resource pod = heard.getOrDefault(workload.ref(), CrashEvidence.NONE).pod();
        return pod == null || workload.kind() == Kind.POD || beforeEdit(workload) != null ? null : pod;
    }

    /** The stored controller that this one is an edit of; null if it is none. */
    private @Nullable Resource beforeEdit(Resource workload) {
        Query query = workload.stored() && workload.kind() != Kind.POD ? Query.of(workload.ref()) : null;
        Resource stored = query == null ? null : unedited.find(query).orNull();
        return stored == null || Nodes.same(stored.spec(), workload.spec()) ? null : stored;
    }

    /** The bad policies among those that the run so far has needed. */
    public List<InputError> policyErrors() {
        return chain == null ? List.of() : List.copyOf(chain.policies().errors());
    }

    private Admission admit(Workload workload, @Nullable ServerAnswer dryRun) {
        Blame blame = new Blame(snapshot, replay());
        if (workload.stored()) {
            return blame.ofStored(workload.resource());
        }
        Resource namespace = snapshot.find(Query.one(Kind.NAMESPACE, "", workload.namespace()))
                .orNull();
        boolean policed = assumptions.openshift()
                || snapshot.mayHoldPolicies()
                || (namespace != null
                        && (PodSecurityLevel.labelled(namespace) || NamespaceRanges.annotated(namespace)));
        Admission admission = policed ? replay().pod(workload) : Admission.untouched(workload.pod());
        if (FailedCreates.bearOn(workload.resource()) && !foreseenBeforeEdit(workload.resource())) {
            FailedCreates.add(workload.resource(), snapshot, admission.remarks());
        }
        Admission result = dryRun == null ? admission : blame.ofDryRun(workload, admission, dryRun);
        return workload.resource().stored() ? Blame.withTemplateChanges(result, workload.resource()) : result;
    }

    /** A refusal that the replay foresaw is the replay's to judge again after an edit. Any other must be taken to stand. */
    private boolean foreseenBeforeEdit(Resource workload) {
        Resource earlier = beforeEdit(workload);
        return earlier != null
                && !replay().pod(Objects.requireNonNull(Workload.of(earlier)))
                        .remarks()
                        .refusals()
                        .isEmpty();
    }

    /** The policies are read when they are first needed, and again once the snapshot has grown. */
    public Chain chain() {
        if (chain == null || chainRevision != snapshot.revision()) {
            chain = new Chain(
                    snapshot,
                    assumptions.openshift(),
                    new FileBreakage(snapshot, assumptions.imageUsers()),
                    parsedPolicies);
            chainRevision = snapshot.revision();
        }
        return chain;
    }
}
