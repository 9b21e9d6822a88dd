package dev.secperm.admission.rules;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Merges an expression's {@code Object{…}} into an object, as server-side apply does. A bad one raises {@link BadInputException}. */
record ApplyConfiguration(boolean replacesAtomic) {
    private static final Map<String, List<String>> KEYS = Map.ofEntries(
            Map.entry("containers", List.of("name")),
            Map.entry("initContainers", List.of("name")),
            Map.entry("ephemeralContainers", List.of("name")),
            Map.entry("volumes", List.of("name")),
            Map.entry("env", List.of("name")),
            Map.entry("claims", List.of("name")),
            Map.entry("resourceClaims", List.of("name")),
            Map.entry("schedulingGates", List.of("name")),
            Map.entry("volumeMounts", List.of("mountPath")),
            Map.entry("volumeDevices", List.of("devicePath")),
            Map.entry("ports", List.of("containerPort", "protocol")),
            Map.entry("hostAliases", List.of("ip")),
            Map.entry("topologySpreadConstraints", List.of("topologyKey", "whenUnsatisfiable")),
            Map.entry("finalizers", List.of()));

    /** Every list that has no keys is atomic too. */
    private static final Set<String> ATOMIC = Set.of(
            "nodeSelector",
            "selector",
            "labelSelector",
            "secretKeyRef",
            "configMapKeyRef",
            "fieldRef",
            "resourceFieldRef",
            "requiredDuringSchedulingIgnoredDuringExecution");

    Mapping onto(Mapping object, @Nullable Node patch) {
        if (!(patch instanceof Mapping fields)) {
            throw new BadInputException(null, "its mutation must give an Object");
        }
        return (Mapping) merge("", object, fields);
    }

    private Node merge(String name, @Nullable Node present, Node patch) {
        if (patch instanceof Node.Null) {
            throw new BadInputException(null, "its mutation sets " + name + " to null, which cannot remove a field");
        } else if (ATOMIC.contains(name) || (patch instanceof Node.Sequence && !KEYS.containsKey(name))) {
            if (!replacesAtomic) {
                throw new BadInputException(
                        null, "its mutation names " + name + ", which is atomic; only a JSONPatch may set it");
            }
            return patch;
        } else if (patch instanceof Node.Sequence list) {
            return mergeItems(name, present instanceof Node.Sequence old ? old.items() : List.of(), list.items());
        }
        return patch instanceof Mapping fields
                ? mergeFields(name, present instanceof Mapping old ? old : Mapping.EMPTY, fields)
                : patch;
    }

    private Mapping mergeFields(String name, Mapping present, Mapping patch) {
        Mapping merged = present;
        for (Map.Entry<String, Node> field : patch.fields().entrySet()) {
            Node value = name.equals("labels") || name.equals("annotations")
                    ? field.getValue()
                    : merge(field.getKey(), present.get(field.getKey()), field.getValue());
            boolean nothing =
                    value instanceof Node.Sequence list && list.items().isEmpty() && !present.has(field.getKey());
            merged = nothing ? merged : merged.with(field.getKey(), value);
        }
        return merged;
    }

    /** The patch's order wins among the items that it names. A new item goes before the next one that both have. */
    private Node mergeItems(String name, List<Node> present, List<Node> patch) {
        Map<String, Node> old = byKey(name, present);
        Map<String, Node> wanted = byKey(name, patch);
        Deque<String> due = new ArrayDeque<>(wanted.keySet());
        List<Node> merged = new ArrayList<>();
        Consumer<String> take = key -> merged.add(merge("", old.get(key), Objects.requireNonNull(wanted.get(key))));
        old.forEach((key, item) -> {
            if (!wanted.containsKey(key)) {
                merged.add(item);
            } else if (due.stream()
                    .filter(old::containsKey)
                    .findFirst()
                    .orElse("")
                    .equals(key)) {
                while (due.contains(key)) {
                    take.accept(due.remove());
                }
            }
        });
        due.forEach(take);
        return new Node.Sequence(merged, null);
    }

    private static Map<String, Node> byKey(String name, List<Node> items) {
        Map<String, Node> keyed = new LinkedHashMap<>();
        for (Node item : items) {
            String key = item instanceof Mapping fields
                    ? Lists.map(
                                    KEYS.getOrDefault(name, List.of()),
                                    part -> part.equals("protocol")
                                            ? fields.text(part, "TCP")
                                            : Nodes.display(fields.get(part)))
                            .toString()
                    : Nodes.display(item);
            if (keyed.put(key, item) != null) {
                throw new BadInputException(null, "its mutation meets two items of " + name + " with one key");
            }
        }
        return keyed;
    }
}
