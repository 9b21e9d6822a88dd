package dev.secperm.plugin.live;

import dev.secperm.admission.Controllers;
import dev.secperm.admission.blame.ServerAnswer;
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
import org.jspecify.annotations.Nullable;

/** Asks the API server what it would admit. Nothing is stored. */
public record DryRuns(ApiClient api, Discovery discovery) {

    /** A workload's pod is built from its template, and sent as the caller. */
    public ServerAnswer pod(Workload workload) {
        return answer(sendPod(workload));
    }

    /** The server's objection to the changed workload's pod, if it has none to the present one; else null. */
    public @Nullable String newRefusal(Workload present, Workload changed) {
        Reply reply = sendPod(changed);
        return reply.ok() || !sendPod(present).ok() ? null : reply.message();
    }

    private Reply sendPod(Workload template) {
        Resource workload = template.resource();
        Resource pod = Controllers.podOf(template, null).resource();
        Mapping metadata =
                pod.metadata().with("ownerReferences", null).with("uid", null).with("resourceVersion", null);
        if (workload.kind() == Kind.STATEFUL_SET) {
            metadata =
                    Pointer.of("labels", "statefulset.kubernetes.io/pod-name").set(metadata, metadata.get("name"));
        }
        ApiPath pods = ApiPath.of(Query.all(Kind.POD, pod.ref().namespace()));
        Reply reply = api.dryRun("POST", pods, ApiClient.OBJECTS, pod.body().with("metadata", metadata));
        if (reply.code() == 409) {
            reply = api.dryRun(
                    "POST",
                    pods,
                    ApiClient.OBJECTS,
                    pod.body()
                            .with(
                                    "metadata",
                                    metadata.with("name", null)
                                            .with(
                                                    "generateName",
                                                    Nodes.of(pod.ref().name() + "-"))));
        }
        return reply;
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
