package dev.secperm.snapshot;

import dev.secperm.knowledge.Glob;
import dev.secperm.knowledge.Table;
import dev.secperm.manifest.JsonWriter;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Resource;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Cuts an object down to the fields that the model reads. Anything else may be a credential, so {@code saved-fields.yaml} lists
 * what is allowed, and nothing lists what is secret.
 *
 * @param expressions the text of the cluster's policies, which may read a namespace's annotations
 */
record SavedFields(String expressions, boolean configMapValues) {
    private static final Mapping ALLOWED = Table.document(SavedFields.class, "saved-fields.yaml");
    private static final Pattern MOUNT_OPTION =
            Pattern.compile("(uid|gid|dir_mode|file_mode)=[0-9]{1,10}|noperm|mfsymlinks");

    private static final Set<Kind> FREE_FORM = EnumSet.of(
            Kind.MUTATING_POLICY,
            Kind.KYVERNO_MUTATING_POLICY,
            Kind.KYVERNO_NAMESPACED_MUTATING_POLICY,
            Kind.KYVERNO_CLUSTER_POLICY,
            Kind.KYVERNO_POLICY,
            Kind.KYVERNO_VALIDATING_POLICY,
            Kind.KYVERNO_NAMESPACED_VALIDATING_POLICY);
    private static final Pattern CALLS = Pattern.compile("\"(apiCall|generate|verifyImages|manifests)\":|\\bhttp\\.");
    private static final Pattern CONFIDENTIAL =
            Pattern.compile("\\b(env|command|args|httpHeaders|volumeAttributes|options|data|stringData)\\b(?!\\.)");

    static SavedFields of(List<Resource> objects, boolean configMapValues) {
        return new SavedFields(
                objects.stream()
                        .filter(object -> object.kind() != null && object.kind().policy())
                        .map(rule -> JsonWriter.text(rule.spec()))
                        .collect(Collectors.joining()),
                configMapValues);
    }

    /** Its stale resourceVersion makes a server refuse it, so that an apply by mistake cannot blank a Secret. */
    Mapping manifest(Resource object) {
        Kind kind = Objects.requireNonNullElse(object.kind(), Kind.OTHER);
        Mapping kept = (Mapping) Objects.requireNonNull(keep(
                object.body(),
                ALLOWED.mapping(
                        FREE_FORM.contains(kind) && mayHoldCredentials(object.spec())
                                ? "withoutRules"
                                : kind.title())));
        if (kind == Kind.CONFIG_MAP && configMapValues) {
            kept = kept.with("data", object.body().get("data"));
        }
        Mapping all = object.metadata().mapping("annotations");
        Mapping annotations = all.only(all.fields().keySet().stream()
                .filter(name -> Glob.any(ALLOWED.texts("annotations"), name)
                        || (kind == Kind.NAMESPACE && expressions.contains(name)))
                .toList());
        Mapping metadata = Nodes.mapping(
                "uid",
                object.metadata().get("uid"),
                "resourceVersion",
                "1",
                "creationTimestamp",
                object.metadata().get("creationTimestamp"),
                "labels",
                kind == Kind.NAMESPACE || kind == Kind.CLUSTER_ROLE || kind == Kind.CSI_DRIVER
                        ? object.metadata().get("labels")
                        : null,
                "ownerReferences",
                kind.policy() ? object.metadata().get("ownerReferences") : null,
                "annotations",
                annotations.fields().isEmpty() ? null : annotations);
        Mapping body = Resource.of(kind, object.ref().namespace(), object.ref().name(), kept.with("metadata", metadata))
                .body();
        return kind != Kind.OTHER
                ? body
                : body.with("apiVersion", Nodes.of(object.apiVersion()))
                        .with("kind", Nodes.of(object.ref().kind()));
    }

    private static boolean mayHoldCredentials(Mapping spec) {
        String text = JsonWriter.text(spec);
        return CALLS.matcher(text).find()
                || ((spec.has("mutations") || text.contains("\"mutate\":"))
                        && CONFIDENTIAL.matcher(text).find());
    }

    private static @Nullable Node keep(Node node, Node allowed) {
        if (allowed instanceof Node.Text how) {
            return switch (how.value()) {
                case "keys" ->
                    node instanceof Mapping mapping
                            ? Nodes.of(mapping.fields().keySet().stream()
                                    .collect(Collectors.toMap(
                                            key -> key, key -> Nodes.of(null), (a, b) -> a, TreeMap::new)))
                            : null;
                case "mountOptions" ->
                    node instanceof Node.Sequence list
                            ? Nodes.of(list.items().stream()
                                    .flatMap(option ->
                                            Stream.of(Nodes.display(option).split(",", -1)))
                                    .map(String::strip)
                                    .filter(MOUNT_OPTION.asMatchPredicate())
                                    .toList())
                            : null;
                case "accessPoint" -> Nodes.display(node).matches("fs-\\p{XDigit}+::fsap-\\p{XDigit}+") ? node : null;
                default -> node;
            };
        } else if (node instanceof Node.Sequence list) {
            return Nodes.of(list.items().stream()
                    .map(item -> keep(item, allowed))
                    .filter(Objects::nonNull)
                    .toList());
        }
        if (!(node instanceof Mapping mapping && allowed instanceof Mapping fields)) {
            return null;
        }
        Map<String, Node> kept = new LinkedHashMap<>();
        mapping.fields()
                .forEach((name, value) -> Optional.ofNullable(fields.get(name))
                        .map(rule -> keep(value, rule))
                        .ifPresent(part -> kept.put(name, part)));
        return new Mapping(kept, null);
    }
}
