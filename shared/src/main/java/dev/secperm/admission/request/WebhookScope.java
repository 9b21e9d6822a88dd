package dev.secperm.admission.request;

import dev.secperm.evidence.Truth;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.snapshot.Selector;
import java.util.List;

/** Which requests reach a webhook or an admission policy. Its {@code matchConditions} are not read. */
public record WebhookScope(List<Mapping> rules, Selector namespaces, Selector objects) {
    public static WebhookScope of(Mapping webhook) {
        return new WebhookScope(
                webhook.mappings(webhook.has("resourceRules") ? "resourceRules" : "rules"),
                Selector.of(webhook.mapping("namespaceSelector")),
                Selector.of(webhook.mapping("objectSelector")));
    }

    public Truth takes(Review review) {
        Request request = review.request();
        Mapping old = request.oldObject();
        boolean byRule = rules.stream()
                .anyMatch(rule -> takes(rule, request.group(), request.kind(), request.operation())
                        && !rule.text("scope", "*").equals(request.namespace().isEmpty() ? "Namespaced" : "Cluster"));
        boolean byLabels = objects.matches(review.object().mapping("metadata").mapping("labels"))
                || (old != null && objects.matches(old.mapping("metadata").mapping("labels")));
        return byRule && byLabels ? review.namespaceMatches(namespaces) : Truth.NO;
    }

    public boolean takesKind(String group, String kind, Request.Operation operation) {
        return rules.stream().anyMatch(rule -> takes(rule, group, kind, operation));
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
