package dev.secperm.admission.blame;

import dev.secperm.admission.Controllers;
import dev.secperm.admission.request.IdRules;
import dev.secperm.evidence.Unknown;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Resource;
import dev.secperm.rbac.User;
import dev.secperm.snapshot.FailedLookup;
import dev.secperm.snapshot.Query;
import dev.secperm.snapshot.Snapshot;
import dev.secperm.workload.Pods;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a stored pod was made from.
 *
 * @param template the pod as it was asked for
 * @param asker names that in a sentence: "the template of ReplicaSet web-1"
 * @param creator null if that is not known
 * @param controller null if there is none, or it cannot be read
 * @param newer the workload that has a newer template than the pod's; null if there is none
 */
record Lineage(
        Mapping template,
        String asker,
        @Nullable User creator,
        @Nullable Resource controller,
        @Nullable ObjectRef newer,
        List<Unknown> unknowns) {
    private static final String REVISION = "deployment.kubernetes.io/revision";
    private static final String HASH = "controller-revision-hash";

    static Lineage of(Resource pod, Snapshot snapshot) {
        Query owner = pod.controller() == null ? null : Query.of(Objects.requireNonNull(pod.controller()));
        if (owner == null || !owner.kind().runsPods()) {
            return new Lineage(Submission.of(pod), "its creator", null, null, null, List.of());
        }
        String hash = pod.labels().text(HASH, "");
        boolean revised = !hash.isEmpty() && (owner.kind() == Kind.STATEFUL_SET || owner.kind() == Kind.DAEMON_SET);
        Query source = revised
                ? Query.one(
                        Kind.CONTROLLER_REVISION,
                        owner.namespace(),
                        owner.kind() == Kind.DAEMON_SET ? owner.name() + "-" + hash : hash)
                : owner;
        Resource controller = snapshot.find(owner).orNull();
        Resource holder = snapshot.find(source).orNull();
        User creator = Controllers.controllerOf(owner.kind());
        if (holder == null || (!revised && edited(holder))) {
            return new Lineage(
                    Submission.of(pod),
                    "its controller",
                    creator,
                    controller,
                    null,
                    holder == null ? unknowns(pod, source, snapshot) : List.of());
        }
        Mapping template =
                (revised ? holder.body().mapping("data").mapping("spec") : holder.spec()).mapping("template");
        ObjectRef newer = controller == null ? null : newer(controller, hash, template, snapshot);
        return new Lineage(template, "the template of " + owner.ref().display(), creator, controller, newer, List.of());
    }

    /**
     * Whether the template may have changed since the pod was made. That of a Job, or of a Deployment's ReplicaSet, never
     * does.
     */
    private static boolean edited(Resource controller) {
        return controller.controller() == null
                && controller.kind() != Kind.JOB
                && controller.metadata().get("generation") instanceof Node.Int generation
                && generation.value() > 1;
    }

    private static List<Unknown> unknowns(Resource pod, Query source, Snapshot snapshot) {
        boolean matters =
                IdRules.FS_GROUP.in(pod.body()) != null && !pod.metadata().has("managedFields");
        return matters
                ? List.of(FailedLookup.unknown(snapshot, source, "whether its template asks for the pod's fsGroup"))
                : List.of();
    }

    private static @Nullable ObjectRef newer(Resource controller, String hash, Mapping template, Snapshot snapshot) {
        if (controller.kind() == Kind.STATEFUL_SET) {
            return controller.status().text("updateRevision", hash).equals(hash) ? null : controller.ref();
        } else if (controller.kind() == Kind.DAEMON_SET) {
            return Nodes.same(
                            template.get("spec"),
                            controller.spec().mapping("template").get("spec"))
                    ? null
                    : controller.ref();
        }
        ObjectRef above = controller.controller();
        Query query = above == null ? null : Query.of(above);
        Resource top = query == null || !query.kind().runsPods()
                ? null
                : snapshot.find(query).orNull();
        return top != null && movedOn(top, controller, template) ? above : null;
    }

    private static boolean movedOn(Resource top, Resource controller, Mapping template) {
        if (top.kind() == Kind.CRON_JOB) {
            return edited(top)
                    && !Nodes.same(
                            template.get("spec"),
                            Pods.templatePath(Kind.CRON_JOB).child("spec").in(top.body()));
        }
        return !Objects.equals(top.annotation(REVISION), controller.annotation(REVISION));
    }
}
