package dev.secperm.admission.plugin;

import dev.secperm.admission.request.Review;
import dev.secperm.admission.request.WebhookScope;
import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Truth;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Resource;
import java.util.List;
import java.util.function.Predicate;

/** One webhook of a configuration. */
public record Webhook(
        ObjectRef configuration, String name, WebhookScope scope, boolean reinvoked, String serviceNamespace) {
    public static final PolicyKind<List<Webhook>> MUTATING =
            new PolicyKind<>(Kind.MUTATING_WEBHOOKS, true, Webhook::in);
    public static final PolicyKind<List<Webhook>> VALIDATING =
            new PolicyKind<>(Kind.VALIDATING_WEBHOOKS, false, Webhook::in);

    public static List<Webhook> all(PolicyKind<List<Webhook>> kind, Review review) {
        return kind.read(review, "").stream().flatMap(List::stream).toList();
    }

    /** An engine whose configuration is not in the snapshot is taken to get every request. */
    public static boolean reaches(PolicyKind<List<Webhook>> kind, Predicate<Webhook> its, Review review) {
        List<Webhook> installed = Lists.filter(all(kind, review), its);
        return installed.isEmpty() || Lists.any(installed, webhook -> webhook.scope.takes(review) != Truth.NO);
    }

    private static List<Webhook> in(Resource configuration) {
        return configuration.body().mappings("webhooks").stream()
                .map(node -> new Webhook(
                        configuration.ref(),
                        node.text("name", ""),
                        WebhookScope.of(node),
                        node.text("reinvocationPolicy", "").equals("IfNeeded"),
                        node.mapping("clientConfig").mapping("service").text("namespace", "")))
                .toList();
    }
}
