package dev.secperm.manifest;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A Kubernetes object.
 *
 * @param kind null if secperm has no use for it
 * @param namespaceAssumed whether neither the object nor the user has named its namespace
 */
public record Resource(
        ObjectRef ref, String apiVersion, @Nullable Kind kind, Mapping body, boolean namespaceAssumed) {
    private static final Pattern OTHER_CLUSTER_KINDS = Pattern.compile(
            "Cluster.+|CustomResourceDefinition|APIService|(Priority|Runtime|Ingress|Gateway|VolumeSnapshot)Class|CertificateSigningRequest|FlowSchema|PriorityLevelConfiguration|ImageValidatingPolicy");
    private static final Pattern DEPLOYER = Pattern.compile("<[A-Z].*>");
    private static final String CONSTRAINTS = "constraints.gatekeeper.sh/";

    public Resource(ObjectRef ref, String apiVersion, @Nullable Kind kind, Mapping body) {
        this(ref, apiVersion, kind, body, false);
    }

    public static Resource of(Mapping body, String apiVersion, String title, String defaultNamespace) {
        Kind kind = Kind.of(apiVersion, title);
        Mapping metadata = body.mapping("metadata");
        boolean namespaced = kind == null
                ? !OTHER_CLUSTER_KINDS.matcher(title).matches() && !apiVersion.startsWith(CONSTRAINTS)
                : kind.namespaced();
        String namespace = namespaced ? metadata.name("namespace", defaultNamespace) : "";
        String name = metadata.name("name", metadata.text("generateName", ""));
        return new Resource(new ObjectRef(title, namespace, name), apiVersion, kind, body);
    }

    /** A Gatekeeper constraint, whose kind is whatever its template says. */
    public boolean constraint() {
        return apiVersion.startsWith(CONSTRAINTS);
    }

    /** Whether it may refuse pods, although secperm has no {@link Kind} for it. */
    public boolean otherPolicy() {
        return constraint()
                || (apiVersion.startsWith("policies.kubewarden.io/")
                        && ref.kind().endsWith("PolicyGroup"))
                || (apiVersion.startsWith("policies.kyverno.io/") && ref.kind().endsWith("ValidatingPolicy"));
    }

    public Mapping metadata() {
        return body.mapping("metadata");
    }

    public Mapping spec() {
        return body.mapping("spec");
    }

    public Mapping status() {
        return body.mapping("status");
    }

    public @Nullable String annotation(String name) {
        return metadata().mapping("annotations").text(name);
    }

    /** An object that no file or cluster gave, made of these fields. */
    public static Resource of(Kind kind, String namespace, String name, Mapping fields) {
        Mapping metadata = fields.mapping("metadata")
                .with("name", Nodes.of(name))
                .with("namespace", namespace.isEmpty() ? null : Nodes.of(namespace));
        Map<String, Node> body = new LinkedHashMap<>(
                Nodes.mapping("apiVersion", kind.apiVersion(), "kind", kind.title(), "metadata", metadata)
                        .fields());
        fields.fields().forEach(body::putIfAbsent);
        return new Resource(
                new ObjectRef(kind.title(), namespace, name), kind.apiVersion(), kind, new Mapping(body, null));
    }

    public Resource withBody(Mapping other) {
        return new Resource(ref, apiVersion, kind, other, namespaceAssumed);
    }

    /** An equal object. Reading it does not unpack this one, if that is part of a long input. */
    public Resource unpacked() {
        return withBody(PackedFields.unpacked(body));
    }

    public Resource inNamespace(String namespace) {
        return new Resource(new ObjectRef(ref.kind(), namespace, ref.name()), apiVersion, kind, body);
    }

    /** The file that it was read from; empty for an object from a cluster. */
    public String file() {
        return body.at() instanceof Position at ? at.file() : "";
    }

    /** The Flux or Argo CD object that deploys it, with its place; empty if it was not reached through one. */
    public String deployedBy() {
        String label = file();
        return DEPLOYER.matcher(label).matches() ? label.substring(1, label.length() - 1) : "";
    }

    /** Its name for a heading. Two worlds may both have an object of one name. */
    public String title() {
        return deployedBy().isEmpty() ? ref.display() : ref.display() + " (from " + deployedBy() + ")";
    }

    /** Tells it from the other objects of a run, some of which may have its name. An edit does not change it. */
    public Object identity() {
        return body.at() instanceof Position at ? List.of(ref, at) : ref;
    }

    public Mapping labels() {
        return metadata().mapping("labels");
    }

    /** Whether an API server has stored it, so that admission has seen it already. */
    public boolean stored() {
        return metadata().has("uid");
    }

    /** The number at the end of the name of a StatefulSet's first pod. */
    public long firstOrdinal() {
        return spec().get("ordinals") instanceof Mapping ordinals && ordinals.get("start") instanceof Node.Int start
                ? start.value()
                : 0;
    }

    /** The owner that manages it; null if there is none. */
    public @Nullable ObjectRef controller() {
        return metadata().mappings("ownerReferences").stream()
                .filter(owner -> owner.isTrue("controller"))
                .findFirst()
                .map(owner -> new ObjectRef(owner.text("kind", ""), ref.namespace(), owner.text("name", "")))
                .orElse(null);
    }
}
