package dev.secperm.admission;

import dev.secperm.admission.request.Defaults;
import dev.secperm.admission.request.Request;
import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Resource;
import dev.secperm.rbac.User;
import dev.secperm.workload.Pods;
import dev.secperm.workload.Workload;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The requests that lead from a workload to its pod. */
public final class Controllers {

    private Controllers() {}

    /** The object that the workload's controller creates, from the workload as it was admitted; null for a pod. */
    public static @Nullable Request childOf(Resource parent, Workload workload) {
        if (parent.kind() != null) {
            return childOf(parent);
        }
        Workload admitted = workload.withBody(parent.body());
        Resource asStatefulSet = new Resource(
                parent.ref(),
                parent.apiVersion(),
                Kind.STATEFUL_SET,
                Nodes.mapping(
                        "spec",
                        Nodes.mapping(
                                "template",
                                admitted.pod().only(List.of("metadata", "spec")),
                                "volumeClaimTemplates",
                                Pods.claimTemplates(parent.body(), workload.template()))),
                parent.namespaceAssumed());
        return Request.create(
                Objects.requireNonNull(childOf(asStatefulSet)).resource(),
                User.authenticated("the controller of " + parent.ref().kind(), List.of()));
    }

    /** The object that a built-in workload's controller creates; null for a pod or a custom kind. */
    public static @Nullable Request childOf(Resource parent) {
        Kind kind = parent.kind();
        if (kind == null || kind == Kind.POD || !kind.runsPods()) {
            return null;
        }
        Kind childKind = switch (kind) {
            case DEPLOYMENT -> Kind.REPLICA_SET;
            case CRON_JOB -> Kind.JOB;
            case DEPLOYMENT_CONFIG -> Kind.REPLICATION_CONTROLLER;
            default -> Kind.POD;
        };
        Mapping template = parent.spec().mapping(kind == Kind.CRON_JOB ? "jobTemplate" : "template");
        Mapping body = childKind == Kind.POD || childKind == Kind.JOB
                ? template
                : Nodes.mapping(
                        "metadata",
                        template.mapping("metadata"),
                        "spec",
                        Nodes.mapping("selector", parent.spec().get("selector"), "template", template));
        String name = parent.ref().name().replaceFirst("-$", "");
        Mapping metadata = body.mapping("metadata")
                .with("namespace", Nodes.of(parent.ref().namespace()))
                .with(
                        kind == Kind.STATEFUL_SET ? "name" : "generateName",
                        Nodes.of(name + (kind == Kind.STATEFUL_SET ? "-" + parent.firstOrdinal() : "-")))
                .with(
                        "ownerReferences",
                        Nodes.of(List.of(Nodes.mapping(
                                "apiVersion",
                                parent.apiVersion(),
                                "kind",
                                parent.ref().kind(),
                                "name",
                                name,
                                "controller",
                                true))));
        Mapping child = body.with("apiVersion", Nodes.of(childKind.apiVersion()))
                .with("kind", Nodes.of(childKind.title()))
                .with("metadata", metadata);
        for (Mapping claim :
                kind == Kind.STATEFUL_SET ? parent.spec().mappings("volumeClaimTemplates") : List.<Mapping>of()) {
            String volume = claim.mapping("metadata").text("name", "");
            child = withVolume(
                    child,
                    volume,
                    "persistentVolumeClaim",
                    Nodes.mapping("claimName", volume + "-" + name + "-" + parent.firstOrdinal()));
        }
        return Request.create(
                new Resource(
                        new ObjectRef(childKind.title(), parent.ref().namespace(), name),
                        childKind.apiVersion(),
                        childKind,
                        (Mapping) Nodes.stamp(body, child, Defaults.BUILT_IN),
                        parent.namespaceAssumed()),
                controllerOf(kind));
    }

    /** The last request on the way from a workload to its pod. The creator is whoever sends the workload itself. */
    public static Request podOf(Workload workload, @Nullable User creator) {
        Request request = Request.create(workload.resource(), creator);
        for (Request child = childOf(workload.resource(), workload); child != null; child = childOf(child.resource())) {
            request = child;
        }
        return request;
    }

    public static User controllerOf(Kind kind) {
        String name = switch (kind) {
            case DAEMON_SET -> "daemon-set";
            case REPLICATION_CONTROLLER -> "replication";
            default -> kind.singular();
        };
        return User.authenticated("system:serviceaccount:kube-system:" + name + "-controller", List.of());
    }

    private static Mapping withVolume(Mapping pod, String name, String type, Mapping source) {
        List<Mapping> volumes = pod.mapping("spec").mappings("volumes");
        return volumes.stream().anyMatch(volume -> name.equals(volume.text("name")))
                ? pod
                : Pointer.of("spec", "volumes")
                        .set(pod, Nodes.of(Lists.plus(volumes, Nodes.mapping("name", name, type, source))));
    }
}
