package dev.secperm.plugin.install;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.JsonReader;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Pointer;
import dev.secperm.plugin.api.ApiClient;
import dev.secperm.plugin.api.ApiPath;
import dev.secperm.plugin.api.Reply;
import dev.secperm.plugin.host.Failure;
import dev.secperm.snapshot.Query;
import dev.secperm.webhook.StatusProbe;
import dev.secperm.workload.Pods;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Whether the API server really calls the webhook, as a dry run of a pod shows.
 *
 * @param failurePolicy null if the webhook is not registered, or that may not be read
 * @param expiry null if the certificate may not be read
 * @param why the reason why a route was not called; empty if both were
 */
public record WebhookStatus(
        String namespace,
        StatusProbe.Answered answered,
        @Nullable String failurePolicy,
        @Nullable Instant expiry,
        String why) {
    public static final List<String> ROUTES = List.of("mutate", "validate");

    /** It passes the level restricted, so that Pod Security lets it reach the validating webhooks. */
    private static final Mapping PROBE = JsonReader.objectOrEmpty("""
            {"apiVersion": "v1", "kind": "Pod", "metadata": {"generateName": "secperm-status-", "annotations": {"%s": ""}},
             "spec": {"automountServiceAccountToken": false, "securityContext": {"runAsNonRoot": true, "seccompProfile": {"type": "RuntimeDefault"}},
              "containers": [{"name": "probe", "image": "registry.k8s.io/pause:3.10",
               "securityContext": {"allowPrivilegeEscalation": false, "readOnlyRootFilesystem": true, "capabilities": {"drop": ["ALL"]}}}]}}
            """.formatted(StatusProbe.ANNOTATION));

    public static WebhookStatus of(ApiClient api) {
        Reply registered = api.await(
                api.start(ApiPath.of(Query.one(Kind.MUTATING_WEBHOOKS, "", Installation.NAME)), ApiClient.OBJECTS));
        Mapping webhook = Pointer.of("webhooks", "0").mappingIn(registered.body());
        ApiClient.Warned probe = api.dryRunWithWarnings(ApiPath.of(Query.all(Kind.POD, api.namespace())), PROBE);
        StatusProbe.Answered answered = StatusProbe.in(probe.warnings());
        Reply reply = probe.reply();
        if (answered.routes().isEmpty() && (reply.notFound() || reply.message().contains("cannot create resource"))) {
            throw Failure.cluster("status needs a dry run of a pod: " + reply.message());
        }
        String flags = Pods.annotations(registered.body()).text(Installation.FLAGS_ANNOTATION, "");
        return new WebhookStatus(
                api.namespace(),
                answered,
                webhook.text("failurePolicy"),
                expiry(api, flags.startsWith("-n ") ? flags.split(" ", -1)[1] : Installation.HOME, webhook),
                answered.routes().containsAll(ROUTES) ? "" : why(registered, webhook, reply, api.namespace()));
    }

    public boolean healthy() {
        return why.isEmpty() && answered.skipped().isEmpty() && (expiry == null || expiry.isAfter(Instant.now()));
    }

    private static String why(Reply registered, Mapping webhook, Reply probe, String namespace) {
        if (registered.notFound()) {
            return "no webhook is registered; `kubectl secperm install` prints one";
        } else if (Lists.any(
                webhook.mapping("namespaceSelector").mappings("matchExpressions"),
                term -> term.texts("values").contains(namespace))) {
            return "the webhook leaves namespace " + namespace + " alone; name another with -n";
        }
        return probe.ok()
                ? "the API server admitted the pod without an answer. The function is down, unreachable or older than this command, or a selector leaves the pod out"
                : "the API server said: " + probe.message();
    }

    /** The Secret has the certificate that is served. The webhook's own is the same, unless cert-manager signs it. */
    private static @Nullable Instant expiry(ApiClient api, String home, Mapping webhook) {
        Reply secret =
                api.await(api.start(ApiPath.of(Query.one(Kind.SECRET, home, Installation.SECRET)), ApiClient.OBJECTS));
        String encoded = secret.body()
                .mapping("data")
                .text("tls.crt", webhook.mapping("clientConfig").text("caBundle", ""));
        return Certificate.expiry(new String(Base64.getMimeDecoder().decode(encoded), UTF_8));
    }
}
