package dev.secperm.admission.request;

import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Truth;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.snapshot.Selector;
import java.util.List;

/** Which requests reach a webhook or an admission policy. Its {@code matchConditions} are not read. */
public record WebhookScope(List<Mapping> rules, List<Mapping> excluded, Selector namespaces, Selector objects) {
    private static final Mapping EVERYTHING =
            Nodes.mapping("apiGroups", List.of("*"), "operations", List.of("*"), "resources", List.of("*"));

    /** A binding that has no rules takes all that its policy does. */
    public static WebhookScope ofBinding(Mapping match) {
        return of(
                match.list("resourceRules").isEmpty()
                        ? match.with("resourceRules", Nodes.of(List.of(EVERYTHING)))
                        : match);
    }

    public static WebhookScope of(Mapping webhook) {
        return new WebhookScope(
                webhook.mappings(webhook.has("resourceRules") ? "resourceRules" : "rules"),
                webhook.mappings("excludeResourceRules"),
                Selector.of(webhook.mapping("namespaceSelector")),
                Selector.of(webhook.mapping("objectSelector")));
    }

    public Truth takes(Review review) {
        Request request = review.request();
        Mapping old = request.oldObject();
        if (!Lists.any(rules, rule -> takes(rule, request)) || Lists.any(excluded, rule -> takes(rule, request))) {
            return Truth.NO;
        }
        boolean byLabels = objects.matches(review.object().mapping("metadata").mapping("labels"))
                || (old != null && objects.matches(old.mapping("metadata").mapping("labels")));
        return byLabels ? review.namespaceMatches(namespaces) : Truth.NO;
    }

    public boolean takesKind(String group, String kind, Request.Operation operation) {
        return rules.stream().anyMatch(rule -> takes(rule, group, kind, operation));
    }

    private static boolean takes(Mapping rule, Request request) {
        List<String> names = rule.texts("resourceNames");
        return takes(rule, request.group(), request.kind(), request.operation())
                && !rule.text("scope", "*").equals(request.namespace().isEmpty() ? "Namespaced" : "Cluster")
                && (names.isEmpty()
                        || names.contains(request.resource().metadata().text("name", "")));
    }

    /** Versions are left aside, since the default {@code matchPolicy} converts between them. */
    private static boolean takes(Mapping rule, String group, String kind, Request.Operation operation) {
        return has(rule, "apiGroups", group)
                && has(rule, "operations", operation.name())
                && (has(rule, "resources", Kind.pluralOf(kind)) || has(rule, "resources", "*/*"));
    }

    private static boolean has(Mapping rule, String list, String value) {
        List<String> entries = rule.texts(list);
        return entries.contains(value) || entries.contains("*");
    }
}
