package dev.secperm.admission.blame;

import dev.secperm.evidence.Cause;
import dev.secperm.admission.Controllers;
import dev.secperm.evidence.Evidence;
import dev.secperm.admission.request.IdRules;
import dev.secperm.manifest.Kind;
import java.util.List;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import org.jspecify.annotations.Nullable;
import dev.secperm.manifest.ObjectRef;
import java.util.Objects;
import dev.secperm.snapshot.Query;
import dev.secperm.manifest.Resource;
import dev.secperm.snapshot.Snapshot;
import dev.secperm.evidence.Unknown;
import dev.secperm.rbac.User;

/**
 * What a stored pod was made from.
 *
 * @param template the pod as it was asked for
 * @param asker names that in a sentence: "the template of ReplicaSet web-1"
 * @param creator null if that is not known
 */
record Lineage(Mapping template, String asker, @Nullable User creator, List<Cause> notes, List<Unknown> unknowns) {
    private static final String REVISION = "deployment.kubernetes.io/revision";
    private static final String HASH = "controller-revision-hash";

    static Lineage of(Resource pod, Snapshot snapshot) {
        Query owner = pod.controller() == null ? null : Query.of(Objects.requireNonNull(pod.controller()));
        if (owner == null || !owner.kind().runsPods()) {
            return new Lineage(Submission.of(pod), "its creator", null, List.of(), List.of());
        }
        String hash = pod.labels().text(HASH, "");
        boolean revised = !hash.isEmpty() && (owner.kind() == Kind.STATEFUL_SET || owner.kind() == Kind.DAEMON_SET);
        Query source = revised ? Query.one(Kind.CONTROLLER_REVISION, owner.namespace(), owner.kind() == Kind.DAEMON_SET ? owner.name() + "-" + hash : hash) : owner;
        Resource controller = snapshot.find(owner).orNull();
        Resource holder = snapshot.find(source).orNull();
        User creator = Controllers.controllerOf(owner.kind());
        // Only a Deployment's ReplicaSet keeps its template for good; in any other, an edit leaves older pods as they are.
        boolean editable = !revised && holder != null && holder.controller() == null && owner.kind() != Kind.JOB && holder.metadata().get("generation") instanceof Node.Int generation && generation.value() > 1;
        if (holder == null || editable) {
            boolean matters = holder == null && IdRules.FS_GROUP.in(pod.body()) != null && !pod.metadata().has("managedFields");
            return new Lineage(Submission.of(pod), "its controller", creator, List.of(), matters ? List.of(snapshot.unknown(source, "whether its template asks for the pod's fsGroup")) : List.of());
        }
        Mapping template = (revised ? holder.body().mapping("data").mapping("spec") : holder.spec()).mapping("template");
        ObjectRef newer = controller == null ? null : newer(controller, hash, template, snapshot);
        return new Lineage(template, "the template of " + owner.ref().display(), creator,
            newer == null ? List.of() : List.of(Cause.of("this pod is out of date: " + newer.display() + " has a newer template", Evidence.OBSERVED).in(newer)), List.of());
    }

    private static @Nullable ObjectRef newer(Resource controller, String hash, Mapping template, Snapshot snapshot) {
        if (controller.kind() == Kind.STATEFUL_SET) {
            return controller.status().text("updateRevision", hash).equals(hash) ? null : controller.ref();
        } else if (controller.kind() == Kind.DAEMON_SET) {
            return Nodes.same(template.get("spec"), controller.spec().mapping("template").get("spec")) ? null : controller.ref();
        }
        ObjectRef above = controller.controller();
        Resource deployment = above == null || !above.kind().equals(Kind.DEPLOYMENT.title()) ? null : snapshot.find(Query.one(Kind.DEPLOYMENT, above.namespace(), above.name())).orNull();
        return deployment == null || Objects.equals(deployment.annotation(REVISION), controller.annotation(REVISION)) ? null : above;
    }
}
