package dev.secperm.plugin.install;

import dev.secperm.manifest.Mapping;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What was chosen for an installation.
 *
 * @param url the address for {@link Exposure#URL}; else null
 * @param resources further kinds for the webhook, as {@code PLURAL[.GROUP]}
 * @param target the reviews a second that Knative aims at for one replica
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
        List<String> excludedNamespaces,
        int maxReplicas,
        int target) {
    public static final int USUAL_MAX_REPLICAS = 10;
    public static final int USUAL_TARGET = 200;

    /** Beside 443, the only port of a pod that a private GKE cluster's control plane may reach. */
    public static final int USUAL_TLS_PORT = 10_250;

    public static final String HOME = "secperm-system";

    public static final String NAME = "secperm";
    public static final String USUAL_GATEWAY = "kourier-system";
    public static final String FLAGS_ANNOTATION = "secperm.dev/install-flags";
    static final List<String> SYSTEM_NAMESPACES =
            List.of("kube-system", "kube-node-lease", "knative-serving", "cert-manager");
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

    /**
     * Whether the installation may label the namespace, and an uninstall delete it. {@code existing} is null if the
     * namespace does not exist.
     */
    public boolean ownsNamespace(@Nullable Mapping existing) {
        boolean shared = SYSTEM_NAMESPACES.contains(namespace)
                || List.of("default", "kube-public", gatewayNamespace).contains(namespace);
        return namespace.equals(HOME)
                || (!shared
                        && (existing == null
                                || NAME.equals(existing.mapping("metadata")
                                        .mapping("labels")
                                        .text("app.kubernetes.io/name"))));
    }

    /** The flags that give these choices, the image and the defaults aside. */
    public String flags() {
        return Stream.of(
                        namespace.equals(HOME) ? "" : "-n " + namespace,
                        knative ? "" : "--host deployment",
                        exposure == Exposure.DIRECT ? "" : "--expose " + exposure,
                        url == null ? "" : "--url " + url,
                        gatewayNamespace.equals(USUAL_GATEWAY) ? "" : "--gateway-namespace " + gatewayNamespace,
                        certManager ? "--cert-manager" : "",
                        failurePolicy.equals("Ignore") ? "" : "--failure-policy " + failurePolicy,
                        maxReplicas == USUAL_MAX_REPLICAS ? "" : "--max-replicas " + maxReplicas,
                        target == USUAL_TARGET ? "" : "--scale-target " + target,
                        listFlag("--resource", resources),
                        listFlag("--exclude-namespace", excludedNamespaces))
                .filter(flag -> !flag.isEmpty())
                .collect(Collectors.joining(" "));
    }

    private static String listFlag(String name, List<String> values) {
        return values.isEmpty() ? "" : name + " " + String.join(",", new TreeSet<>(values));
    }

    String serviceNamespace() {
        return exposure == Exposure.GATEWAY ? gatewayNamespace : namespace;
    }
}
