package dev.secperm.admission.blame;

import dev.secperm.admission.Admission;
import dev.secperm.admission.Replay;
import dev.secperm.admission.request.Remark;
import dev.secperm.admission.request.Remarks;
import dev.secperm.admission.request.Request;
import dev.secperm.admission.scc.PolicySelection;
import dev.secperm.evidence.Attribution;
import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Evidence;
import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Unknown;
import dev.secperm.manifest.Difference;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Resource;
import dev.secperm.rbac.User;
import dev.secperm.snapshot.Snapshot;
import dev.secperm.workload.Pods;
import dev.secperm.workload.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Names who set each field: by an annotation if there is one, else by replay, else as a list of suspects. */
public record Blame(Snapshot snapshot, Replay replay) {
    private static final String GATEKEEPER = "gatekeeper.sh/mutations";

    public Admission ofStored(Resource pod) {
        Lineage lineage = Lineage.of(pod, snapshot);
        Admission admission = ofStored(pod, lineage);
        Resource controller = lineage.controller();
        return controller == null
                ? admission
                : withTemplateChanges(
                        admission, controller, Pods.templates(controller).get(0));
    }

    public static boolean outOfDate(Resource pod, Snapshot snapshot) {
        return Lineage.of(pod, snapshot).newer() != null;
    }

    private Admission ofStored(Resource pod, Lineage lineage) {
        Remarks remarks = Remarks.NONE;
        ObjectRef newer = lineage.newer();
        if (newer != null) {
            remarks = remarks.plus(
                    Cause.of("this pod is out of date: " + newer.display() + " has a newer template", Evidence.OBSERVED)
                            .in(newer));
        }
        ObjectRef recorded = recorded(pod.body());
        if (recorded != null) {
            remarks = remarks.plus(new Remark.Choice(recorded, true, true, "the pod's annotation names it"));
        }
        List<Difference> differences = PermissionChanges.between(lineage.template(), pod.body());
        // The policies are fetched only if something is left to explain.
        if (ChangeRecord.read(pod.body())
                .keySet()
                .containsAll(differences.stream().map(Difference::path).toList())) {
            return attribute(
                    pod.body(),
                    differences,
                    lineage.asker(),
                    Admission.untouched(pod.body()),
                    remarks,
                    lineage.unknowns());
        }
        Mapping metadata = pod.metadata()
                .with("uid", null)
                .with("annotations", lineage.template().mapping("metadata").get("annotations"));
        Resource asked = pod.withBody(Nodes.mapping(
                "apiVersion",
                "v1",
                "kind",
                "Pod",
                "metadata",
                metadata,
                "spec",
                lineage.template().get("spec")));
        Admission replayed =
                replay.run(Request.create(asked, Objects.requireNonNullElse(lineage.creator(), User.ANYONE)), recorded);
        for (Remark.NotEvaluated gap : Lists.filter(replayed.remarks().notEvaluated(), Remark.NotEvaluated::mutates)) {
            remarks = remarks.plus(gap);
        }
        return attribute(pod.body(), differences, lineage.asker(), replayed, remarks, lineage.unknowns());
    }

    /** The server's answer outranks the replay, which then only supplies names. */
    public Admission ofDryRun(Workload workload, Admission replayed, ServerAnswer answer) {
        Admission asked = answer.over(replayed);
        Remarks remarks = asked.remarks();
        if (answer.conclusive() && workload.resource().kind() != Kind.POD) {
            remarks = remarks.plus(Cause.of(
                    "the dry run sent a Pod as you; its controller may get another SCC or PSP", Evidence.OBSERVED));
        }
        if (answer.object() == null) {
            return asked.withRemarks(remarks);
        }
        ObjectRef policy = recorded(asked.object());
        remarks =
                policy == null ? remarks : remarks.plus(new Remark.Choice(policy, true, true, "the dry run names it"));
        Mapping pod = (Mapping) Nodes.stamp(workload.pod(), asked.object().with("status", null), null);
        return attribute(
                pod, PermissionChanges.between(workload.pod(), pod), "the manifest", replayed, remarks, List.of());
    }

    private static Admission attribute(
            Mapping pod,
            List<Difference> differences,
            String asker,
            Admission replayed,
            Remarks remarks,
            List<Unknown> unknowns) {
        Map<Pointer, ObjectRef> own = ChangeRecord.read(pod);
        Mapping marked = pod;
        List<Admission.Change> changes = new ArrayList<>();
        for (Difference difference : differences) {
            ObjectRef author = own.get(difference.path());
            Attribution by =
                    author == null ? byReplay(pod, difference, replayed) : recordedBy(author, "the pod's annotation");
            by = by == null ? suspects(pod, difference.path(), asker, replayed) : by;
            changes.add(new Admission.Change(difference, by));
            Node value = difference.value();
            marked = value == null ? marked : difference.path().set(marked, Nodes.stamp(null, value, by));
        }
        return new Admission(marked, changes, remarks, unknowns);
    }

    /** Adds what secperm's webhook once wrote into the template of a stored workload, where it now looks like the user's own. */
    public static Admission withTemplateChanges(Admission admission, Resource workload, Pointer template) {
        Mapping pod = admission.object();
        List<Admission.Change> changes = new ArrayList<>(admission.changes());
        for (Map.Entry<Pointer, ObjectRef> entry :
                ChangeRecord.read(workload.body()).entrySet()) {
            List<String> steps = entry.getKey().steps();
            Pointer path =
                    new Pointer(steps.stream().skip(template.steps().size()).toList());
            Node value = entry.getKey().startsWith(template) && PermissionChanges.bears(path, pod, pod)
                    ? path.in(pod)
                    : null;
            if (value != null
                    && !(value.at() instanceof Attribution)
                    && Nodes.same(value, entry.getKey().in(workload.body()))) {
                Attribution by = recordedBy(
                        entry.getValue(), "the annotation of " + workload.ref().display());
                changes.add(new Admission.Change(new Difference(path, null, value), by));
                pod = path.set(pod, Nodes.stamp(null, value, by));
            }
        }
        return new Admission(pod, changes, admission.remarks(), admission.unknowns());
    }

    private static Attribution recordedBy(ObjectRef author, String annotation) {
        return new Attribution(
                author,
                Evidence.OBSERVED,
                "as " + annotation + " records",
                "narrow it, or exclude this namespace",
                null,
                List.of());
    }

    /** Paths are compared by the names of list items, since a sidecar that the replay lacks shifts the indexes. */
    private static @Nullable Attribution byReplay(Mapping pod, Difference difference, Admission replayed) {
        String path = difference.path().display(pod);
        Attribution by = replayed.changes().stream()
                .filter(change -> Nodes.same(change.difference().value(), difference.value())
                        && change.difference().path().display(replayed.object()).equals(path))
                .map(Admission.Change::by)
                .findFirst()
                .orElse(null);
        if (by == null) {
            return null;
        }
        return annotated(pod).contains(by.by())
                ? by.known(Evidence.OBSERVED, "as the pod's annotation and a replay show")
                : by.known(Evidence.DERIVED, "as a replay shows");
    }

    /**
     * Lists the policies that may have set the field. One whose rules are known is listed only if they mention the field or,
     * for an added item, its list.
     */
    private static Attribution suspects(Mapping pod, Pointer path, String asker, Admission replayed) {
        List<String> names = Lists.filter(path.steps(), step -> !step.matches("[0-9]+"));
        String field = names.get(names.size() - (path.last().equals("name") ? 2 : 1));
        List<Remark.NotEvaluated> mutators = Lists.filter(replayed.remarks().notEvaluated(), gap -> gap.maySet(field));
        List<ObjectRef> suspects = Stream.concat(
                        annotated(pod).stream(), mutators.stream().map(Remark.NotEvaluated::policy))
                .filter(policy -> !policy.name().isEmpty())
                .distinct()
                .toList();
        boolean hidden = mutators.stream().anyMatch(gap -> gap.policy().name().isEmpty());
        String who = suspects.isEmpty()
                ? (hidden ? "you may not list the suspects" : "no policy that is known now matches it")
                : "suspected: " + suspects.stream().map(ObjectRef::display).collect(Collectors.joining(", "))
                        + (hidden ? ", and any that you may not list" : "");
        return new Attribution(
                suspects.size() == 1 && !hidden ? suspects.get(0) : null,
                Evidence.SUSPECTED,
                "which " + asker + " did not ask for; " + who,
                "",
                null,
                suspects);
    }

    /** The policies that have left their name on the pod. */
    private static List<ObjectRef> annotated(Mapping pod) {
        Stream<ObjectRef> gatekeeper = Stream.of(
                        Pods.annotations(pod).text(GATEKEEPER, "").split(", ", -1))
                .map(entry -> entry.replaceFirst(":[0-9]+$", "").split("/", 3))
                .filter(parts -> parts.length == 3)
                .map(parts -> new ObjectRef(parts[0], parts[1], parts[2]));
        return Stream.concat(Stream.ofNullable(recorded(pod)), gatekeeper).toList();
    }

    private static @Nullable ObjectRef recorded(Mapping pod) {
        return Stream.of(Kind.SCC, Kind.PSP)
                .filter(kind -> Pods.annotations(pod).has(PolicySelection.annotation(kind)))
                .map(kind -> new ObjectRef(
                        kind.title(), "", Pods.annotations(pod).text(PolicySelection.annotation(kind), "")))
                .findFirst()
                .orElse(null);
    }
}
