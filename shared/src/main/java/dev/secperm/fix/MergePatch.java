package dev.secperm.fix;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Difference;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Resource;
import dev.secperm.workload.Confidential;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A change as a strategic merge patch that names its object, which both {@code kubectl patch} and Kustomize take. */
public final class MergePatch {
    private static final Map<String, String> MERGE_KEYS = Map.of(
            "containers",
            "name",
            "initContainers",
            "name",
            "volumes",
            "name",
            "env",
            "name",
            "volumeMounts",
            "mountPath");

    private MergePatch() {}

    public static Mapping of(Resource before, Mapping after) {
        Mapping changes = between(before.body(), after, before.kind() != null);
        Mapping patch = Nodes.mapping(
                "apiVersion",
                before.apiVersion(),
                "kind",
                before.ref().kind(),
                "metadata",
                changes.mapping("metadata")
                        .with("name", Nodes.of(before.ref().name()))
                        .with("namespace", before.metadata().get("namespace")));
        Map<String, Node> fields = new LinkedHashMap<>(patch.fields());
        changes.fields().forEach(fields::putIfAbsent);
        return new Mapping(fields, null);
    }

    /** A merge patch repeats the whole of a command in which it changes one word, and of any list in a custom resource. */
    public static boolean discloses(Resource before, Mapping after) {
        return (before.kind() == null
                        && Difference.between(Mapping.EMPTY, of(before, after)).stream()
                                .flatMap(Difference::leaves)
                                .anyMatch(leaf -> Confidential.at(leaf.path().steps())))
                || Lists.any(
                        Difference.between(before.body(), after),
                        change -> !Collections.disjoint(change.path().steps(), List.of("command", "args")));
    }

    /** Only the built-in kinds have lists that merge. */
    private static Mapping between(Mapping before, Mapping after, boolean strategic) {
        Map<String, Node> fields = new LinkedHashMap<>();
        Stream.concat(after.fields().keySet().stream(), before.fields().keySet().stream())
                .distinct()
                .filter(name -> !Nodes.same(before.get(name), after.get(name)))
                .forEach(name -> {
                    String key = strategic ? MERGE_KEYS.get(name) : null;
                    if (before.get(name) instanceof Mapping old && after.get(name) instanceof Mapping now) {
                        fields.put(name, between(old, now, strategic));
                    } else {
                        fields.put(
                                name,
                                key != null && before.has(name) && after.has(name)
                                        ? items(before.mappings(name), after.mappings(name), key)
                                        : Nodes.of(after.get(name)));
                    }
                });
        return new Mapping(fields, null);
    }

    /** Every item is named, changed or not, since the patch's order becomes the list's. */
    private static Node items(List<Mapping> before, List<Mapping> after, String key) {
        Map<String, Mapping> old = new LinkedHashMap<>();
        before.forEach(item -> old.put(item.text(key, ""), item));
        List<Mapping> items = new ArrayList<>();
        for (Mapping item : after) {
            Mapping was = old.remove(item.text(key, ""));
            Map<String, Node> fields =
                    new LinkedHashMap<>(Nodes.mapping(key, item.get(key)).fields());
            fields.putAll((was == null ? item : between(was, item, true)).fields());
            items.add(new Mapping(fields, null));
        }
        old.keySet().forEach(gone -> items.add(Nodes.mapping(key, gone, "$patch", "delete")));
        return Nodes.of(items);
    }
}
