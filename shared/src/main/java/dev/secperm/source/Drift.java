package dev.secperm.source;

import dev.secperm.evidence.Lists;
import dev.secperm.fix.Repair;
import dev.secperm.manifest.Difference;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import dev.secperm.workload.Confidential;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** How a rendered object differs from the one that was expected, where that can matter to a cluster. */
public final class Drift {
    /** A chart puts a new item where it likes. The judgement that follows is of the real order. */
    private static final Set<String> UNORDERED =
            Set.of("volumes", "volumeMounts", "initContainers", "containers", "env");

    private Drift() {}

    /** The texts in objects that may be credentials, apart from those that fixes have written. A fix may copy them into another file. */
    public static Set<String> confidentialTexts(List<Repair> repairs) {
        Set<String> texts = new HashSet<>();
        Set<String> written = new HashSet<>();
        for (Repair repair : Lists.filter(repairs, Repair::edits)) {
            Nodes.walk(repair.original().body(), Pointer.ROOT, (path, value) -> {
                if (Nodes.isScalar(value) && Confidential.at(path.steps())) {
                    texts.add(Nodes.display(value));
                }
            });
            between(repair.original().body(), repair.body()).stream()
                    .filter(leaf ->
                            leaf.previous() == null && leaf.path().steps().contains("initContainers"))
                    .forEach(leaf -> written.add(Nodes.display(leaf.value())));
        }
        texts.removeIf(text -> written.contains(text) || Confidential.merePath(text));
        return texts;
    }

    /** One difference for each value. The items of some lists stand under their names. */
    public static List<Difference> between(Mapping expected, Mapping actual) {
        return Nodes.same(expected, actual)
                ? List.of()
                : Difference.between(plain(expected, ""), plain(actual, "")).stream()
                        .flatMap(Difference::leaves)
                        .toList();
    }

    /** An empty mapping says nothing, except where it chooses a type of volume. */
    private static Node plain(Node node, String field) {
        Node tree = Nodes.mapParts(node, (name, part) -> plain(part, name));
        if (tree instanceof Node.Sequence list && UNORDERED.contains(field)) {
            Map<String, Node> named = new LinkedHashMap<>();
            list.items()
                    .forEach(item -> named.put(
                            named.containsKey(Difference.name(item))
                                    ? Difference.name(item) + named.size()
                                    : Difference.name(item),
                            item));
            tree = new Mapping(named, null);
        }
        boolean empty = tree instanceof Mapping mapping
                ? mapping.fields().keySet().stream().noneMatch(mapping::has) && !field.equals("emptyDir")
                : tree instanceof Node.Sequence list && list.items().isEmpty();
        return empty && !field.isEmpty() ? new Node.Null(null) : tree;
    }
}
