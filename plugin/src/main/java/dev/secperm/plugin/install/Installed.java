package dev.secperm.plugin.install;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Pointer;
import dev.secperm.plugin.api.ApiClient;
import dev.secperm.plugin.api.ApiPath;
import dev.secperm.plugin.api.Reply;
import dev.secperm.plugin.host.Failure;
import dev.secperm.snapshot.Query;
import dev.secperm.workload.Pods;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/**
 * What a cluster holds of an earlier installation.
 *
 * @param namespace null only if it is known to be absent
 * @param certificate null if there is none, or cert-manager makes it
 * @param trusted the certificates that the API server accepts of the webhook
 * @param flags those that the webhooks were printed with; null if they are not there
 * @param tlsPort the port that its Service leads to; null if there is none
 * @param lacksKnative true only if it is known that the cluster does not serve Knative's API
 */
public record Installed(
        @Nullable Mapping namespace,
        @Nullable String certificate,
        String trusted,
        @Nullable String flags,
        @Nullable Integer tlsPort,
        boolean mayBeOpenShift,
        boolean lacksKnative) {
    public static final Installed UNKNOWN = new Installed(Mapping.EMPTY, null, "", null, null, true, false);

    public static Installed read(ApiClient api, Installation choices) {
        Reply namespace = get(api, ApiPath.of(Query.one(Kind.NAMESPACE, "", choices.namespace())));
        Reply webhooks = get(api, ApiPath.of(Query.one(Kind.MUTATING_WEBHOOKS, "", Installation.NAME)));
        Node port = Pointer.of("spec", "ports", "0", "targetPort")
                .in(get(api, services(choices).child(Installation.SERVICE)).body());
        return new Installed(
                namespace.ok() ? namespace.body() : namespace.notFound() ? null : Mapping.EMPTY,
                choices.certManager() ? null : certificateIn(api, choices.namespace()),
                webhooks.body().mappings("webhooks").stream()
                        .map(webhook -> webhook.mapping("clientConfig").text("caBundle", ""))
                        .map(bundle -> new String(Base64.getDecoder().decode(bundle), UTF_8))
                        .findFirst()
                        .orElse(""),
                webhooks.ok() ? Pods.annotations(webhooks.body()).text(Installation.FLAGS_ANNOTATION) : null,
                port instanceof Node.Int number ? (Integer) (int) number.value() : null,
                get(api, ApiPath.groupVersion(Kind.SCC.apiVersion())).ok(),
                choices.knative()
                        && get(api, ApiPath.groupVersion("serving.knative.dev/v1"))
                                .notFound());
    }

    public boolean terminating() {
        return namespace != null && namespace.mapping("metadata").has("deletionTimestamp");
    }

    /** Why the function cannot be called yet; null if it can. The API server's proxy takes the way that a review will. */
    public static @Nullable String silence(ApiClient api, Installation choices) {
        if (choices.exposure() == Installation.Exposure.DIRECT) {
            Reply reply = get(
                    api,
                    services(choices)
                            .child("https:" + Installation.SERVICE + ":443")
                            .child("proxy")
                            .child("q")
                            .child("health")
                            .child("ready"));
            if (reply.forbidden()) {
                throw Failure.cluster(reply.message());
            }
            return reply.ok() ? null : reply.message();
        }
        Reply mapping = get(
                api,
                ApiPath.collection("serving.knative.dev/v1beta1", choices.namespace(), "domainmappings")
                        .child(choices.serverName()));
        return mapping.ok()
                        && Lists.any(
                                mapping.body().mapping("status").mappings("conditions"),
                                condition -> "Ready".equals(condition.text("type"))
                                        && "True".equals(condition.text("status")))
                ? null
                : "its DomainMapping is not ready";
    }

    /** The certificate in the cluster's Secret; null if there is none. */
    private static @Nullable String certificateIn(ApiClient api, String namespace) {
        Reply reply = get(api, ApiPath.of(Query.one(Kind.SECRET, namespace, Installation.SECRET)));
        if (!reply.ok() && !reply.notFound()) {
            throw Failure.cluster(reply.message());
        }
        String data = reply.ok() ? reply.body().mapping("data").text("tls.crt") : null;
        return data == null ? null : new String(Base64.getDecoder().decode(data), UTF_8);
    }

    private static ApiPath services(Installation choices) {
        return ApiPath.collection("v1", choices.namespace(), "services");
    }

    private static Reply get(ApiClient api, ApiPath path) {
        return api.await(api.start(path, ApiClient.OBJECTS));
    }
}
