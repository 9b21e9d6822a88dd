package dev.secperm.plugin.live;

import dev.secperm.admission.Controllers;
import dev.secperm.admission.blame.ServerAnswer;
import dev.secperm.manifest.JsonWriter;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Resource;
import dev.secperm.plugin.api.ApiClient;
import dev.secperm.plugin.api.ApiPath;
import dev.secperm.plugin.api.Reply;
import dev.secperm.plugin.host.Failure;
import dev.secperm.snapshot.Query;
import dev.secperm.workload.Workload;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Asks the API server what it would admit. Nothing is stored. */
public record DryRuns(ApiClient api, Discovery discovery) {

    /** Asks about each version of a workload only once, however often the engine runs. */
    public Function<Workload, ServerAnswer> once() {
        Map<List<Object>, ServerAnswer> answers = new ConcurrentHashMap<>();
        return workload -> answers.computeIfAbsent(
                List.of(
                        workload.ref(),
                        workload.template(),
                        JsonWriter.text(workload.resource().body())),
                key -> whole(workload));
    }

    /** A workload's pod is built from its template, and sent as the caller. */
    public ServerAnswer pod(Workload workload) {
        return answer(sendPod(workload));
    }

    /** A policy may refuse or change the workload itself, so the workload is sent first, and then the pod of what came back. */
    private ServerAnswer whole(Workload workload) {
        Resource object = workload.resource();
        ApiPath collection = object.kind() == null || object.kind() == Kind.POD ? null : discovery.collection(object);
        Reply reply = collection == null ? null : create(collection, object, object.metadata());
        if (reply != null && ServerAnswer.byPolicy(reply.message())) {
            return new ServerAnswer(null, reply.message());
        }
        return pod(
                reply == null || !reply.ok()
                        ? workload
                        : workload.withBody(
                                object.body().with("spec", reply.body().get("spec"))));
    }

    /** The server's objection to the changed workload's pod, if it has none to the present one; else null. */
    public @Nullable String newRefusal(Workload present, Workload changed) {
        Reply reply = sendPod(changed);
        return reply.ok() || !sendPod(present).ok() ? null : reply.message();
    }

    private Reply sendPod(Workload template) {
        Resource workload = template.resource();
        Resource pod = Controllers.podOf(template, null).resource();
        Mapping metadata = pod.metadata();
        if (workload.kind() == Kind.STATEFUL_SET) {
            metadata =
                    Pointer.of("labels", "statefulset.kubernetes.io/pod-name").set(metadata, metadata.get("name"));
        }
        return create(ApiPath.of(Query.all(Kind.POD, pod.ref().namespace())), pod, metadata);
    }

    private Reply create(ApiPath collection, Resource object, Mapping metadata) {
        Mapping fresh = metadata.only(List.of("name", "generateName", "namespace", "labels", "annotations"));
        Mapping body = object.body().with("status", null);
        Reply reply = api.dryRun("POST", collection, ApiClient.OBJECTS, body.with("metadata", fresh));
        Mapping unnamed = fresh.with("name", null)
                .with("generateName", Nodes.of(object.ref().name() + "-"));
        return reply.code() == 409
                ? api.dryRun("POST", collection, ApiClient.OBJECTS, body.with("metadata", unnamed))
                : reply;
    }

    /** A server-side apply, which creates or updates as the cluster stands. */
    public ServerAnswer object(Resource object) {
        ApiPath collection = discovery.collection(object);
        if (collection == null) {
            return new ServerAnswer(
                    null,
                    "the cluster does not serve " + object.apiVersion() + " "
                            + object.ref().kind());
        }
        Mapping body = object.body().with("metadata", object.metadata().with("managedFields", null));
        return answer(
                object.metadata().has("name")
                        ? api.dryRun(
                                "PATCH",
                                collection.child(object.ref().name()).with("force", "true"),
                                "application/apply-patch+yaml",
                                body)
                        : api.dryRun("POST", collection, ApiClient.OBJECTS, body));
    }

    private static ServerAnswer answer(Reply reply) {
        if (reply.ok()) {
            return new ServerAnswer(Pointer.of("metadata", "managedFields").set(reply.body(), null), "");
        } else if (reply.forbidden() && reply.message().matches("(?s).*cannot (create|patch) resource.*")) {
            throw Failure.cluster("--dry-run=server needs the right to write: " + reply.message());
        }
        return new ServerAnswer(null, reply.message());
    }
}
