package dev.secperm.plugin.install;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.secperm.manifest.Documents;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import java.net.URI;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Picks and fills the parts of {@code install.yaml}. The order is safe to apply: the webhooks come last. */
public final class InstallManifests {

    /** Long enough for a connection's age, queue-proxy's 30 quiet seconds and the function's own drain. Knative's default is 300. */
    private static final int KNATIVE_GRACE_SECONDS = 50;

    private static final int KOURIER_TLS_PORT = 8443;

    private final Mapping parts;
    private final Installation choices;
    private final int tlsPort;
    private final boolean openshift;

    public InstallManifests(String template, Installation choices, int tlsPort, boolean openshift) {
        this.parts = (Mapping) Documents.read("install.yaml", template).nodes().get(0);
        this.choices = choices;
        this.tlsPort = tlsPort;
        this.openshift = openshift;
    }

    /** The certificate is null if cert-manager makes it. */
    public List<Mapping> objects(@Nullable Certificate certificate, boolean withNamespace) {
        boolean direct = choices.exposure() == Installation.Exposure.DIRECT;
        List<String> names = new ArrayList<>(withNamespace ? List.of("namespace", "base") : List.of("base"));
        names.addAll(
                certificate == null
                        ? List.of("certManager")
                        : certificate.key() == null ? List.of() : List.of("secret"));
        names.add(choices.knative() ? "knative" : "deployment");
        names.addAll(choices.url() == null ? List.of("service") : List.of());
        names.addAll(direct ? List.of() : List.of("domain"));
        names.add("webhooks");
        Map<String, @Nullable Object> values = values(certificate, direct);
        return names.stream()
                .flatMap(name -> parts.mappings(name).stream())
                .map(object -> (Mapping) Objects.requireNonNull(fill(object, values)))
                .toList();
    }

    private Map<String, @Nullable Object> ofFunction(boolean direct) {
        Map<String, @Nullable Object> values = new HashMap<>();
        values.put("$namespace", choices.namespace());
        values.put("$image", choices.image());
        values.put("$maxReplicas", String.valueOf(choices.maxReplicas()));
        values.put("$target", String.valueOf(choices.target()));
        values.put("$grace", choices.knative() ? KNATIVE_GRACE_SECONDS : null);
        values.put("$tlsPort", String.valueOf(tlsPort));
        values.put("$targetPort", direct ? tlsPort : KOURIER_TLS_PORT);
        values.put(
                "$queueProxy",
                direct && choices.knative()
                        ? Nodes.mapping("name", "SECPERM_QUEUE_PROXY_PORT", "value", "8012")
                        : null);
        return values;
    }

    private Map<String, @Nullable Object> values(@Nullable Certificate certificate, boolean direct) {
        Map<String, @Nullable Object> values = ofFunction(direct);
        values.put("$conditions", openshift ? parts.get("openshift") : null);
        values.put("$serverName", choices.serverName());
        values.put("$serviceNamespace", choices.serviceNamespace());
        values.put("$failurePolicy", choices.failurePolicy());
        values.put(
                "$excluded",
                Stream.of(
                                List.of(choices.namespace(), choices.gatewayNamespace()),
                                Installation.SYSTEM_NAMESPACES,
                                choices.excludedNamespaces())
                        .flatMap(List::stream)
                        .distinct()
                        .toList());
        values.put(
                "$selector",
                !direct
                        ? Map.of("app", "3scale-kourier-gateway")
                        : Map.of(
                                choices.knative() ? "serving.knative.dev/service" : "app.kubernetes.io/name",
                                Installation.NAME));
        values.put("$certificate", certificate == null ? null : base64(certificate.certificate()));
        values.put("$key", certificate == null || certificate.key() == null ? null : base64(certificate.key()));
        values.put(
                "$annotations",
                Nodes.mapping(
                        Installation.FLAGS_ANNOTATION,
                        choices.flags(),
                        "cert-manager.io/inject-ca-from",
                        certificate == null ? choices.namespace() + "/" + Installation.NAME : null));
        for (String route : List.of("mutate", "validate")) {
            URI url = choices.url();
            values.put(
                    "$" + route,
                    Nodes.mapping(
                            "url",
                            url == null ? null : url.resolve("/" + route),
                            "service",
                            url == null
                                    ? Nodes.mapping(
                                            "namespace",
                                            choices.serviceNamespace(),
                                            "name",
                                            Installation.SERVICE,
                                            "path",
                                            "/" + route,
                                            "port",
                                            443)
                                    : null,
                            "caBundle",
                            certificate == null ? null : base64(certificate.trusted())));
        }
        values.put(
                "$otherKinds",
                choices.resources().isEmpty()
                        ? null
                        : fill(
                                parts.mapping("otherKinds")
                                        .with(
                                                "rules",
                                                Nodes.of(choices.resources().stream()
                                                        .map(InstallManifests::rule)
                                                        .toList())),
                                values));
        return values;
    }

    private static Mapping rule(String resource) {
        String[] parts = resource.split("\\.", 2);
        Kind known = Kind.named(resource);
        return Nodes.mapping(
                "apiGroups",
                List.of(known != null ? known.group() : parts.length == 2 ? parts[1] : ""),
                "apiVersions",
                List.of("*"),
                "resources",
                List.of(known == null ? parts[0] : known.plural()),
                "operations",
                List.of("CREATE", "UPDATE"));
    }

    /** Replaces placeholders in the tree, so that no value needs escaping. A null value removes its field or item. */
    private static @Nullable Node fill(Node node, Map<String, @Nullable Object> values) {
        if (node instanceof Mapping mapping) {
            Mapping filled = mapping;
            for (Map.Entry<String, Node> field : mapping.fields().entrySet()) {
                filled = filled.with(field.getKey(), fill(field.getValue(), values));
            }
            return filled;
        } else if (node instanceof Node.Sequence list) {
            return Nodes.of(list.items().stream()
                    .map(item -> fill(item, values))
                    .filter(Objects::nonNull)
                    .toList());
        }
        return node instanceof Node.Text text && values.containsKey(text.value())
                ? Optional.ofNullable(values.get(text.value())).map(Nodes::of).orElse(null)
                : node;
    }

    private static String base64(String text) {
        return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
    }
}
