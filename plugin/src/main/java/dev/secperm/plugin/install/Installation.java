package dev.secperm.plugin.install;

import java.net.URI;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What was chosen for an installation.
 *
 * @param url the address for {@link Exposure#URL}; else null
 * @param resources further kinds for the webhook, as {@code PLURAL[.GROUP]}
 */
public record Installation(
        String image,
        String namespace,
        boolean knative,
        Exposure exposure,
        @Nullable URI url,
        String gatewayNamespace,
        boolean certManager,
        String failurePolicy,
        List<String> resources,
        List<String> excludedNamespaces) {
    static final String NAME = "secperm";
    static final String SERVICE = "secperm-webhook";
    static final String SECRET = "secperm-tls";

    /** How the API server reaches the function. It cannot call an ordinary Knative route. */
    public enum Exposure {
        DIRECT,
        GATEWAY,
        URL;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** The name that the API server verifies. */
    public String serverName() {
        return url == null ? SERVICE + "." + serviceNamespace() + ".svc" : url.getHost();
    }

    String serviceNamespace() {
        return exposure == Exposure.GATEWAY ? gatewayNamespace : namespace;
    }
}
