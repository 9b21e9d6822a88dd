package dev.secperm.admission;

import dev.secperm.admission.policy.OwnPolicies;
import dev.secperm.admission.request.WebhookScope;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Resource;
import java.util.List;

/** One webhook of a configuration. */
public record Webhook(ObjectRef configuration, String name, WebhookScope scope, boolean reinvoked) {
    static List<Webhook> in(Resource configuration) {
        return configuration.body().mappings("webhooks").stream()
                .map(node -> new Webhook(
                        configuration.ref(),
                        node.text("name", ""),
                        WebhookScope.of(node),
                        node.text("reinvocationPolicy", "").equals("IfNeeded")))
                .toList();
    }

    public boolean secperms() {
        return name.endsWith(OwnPolicies.WEBHOOK_SUFFIX);
    }

    boolean gatekeepersMutator() {
        return name.equals("mutation.gatekeeper.sh");
    }
}
