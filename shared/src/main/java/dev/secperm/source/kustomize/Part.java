package dev.secperm.source.kustomize;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.source.Document;
import java.util.List;

/**
 * A document that a build takes fields from: an object, or a patch of either kind.
 *
 * @param file the one that holds it; empty if it lies in the object that names the kustomization
 * @param direct whether the top kustomization names it itself
 */
record Part(Document document, boolean patch, String file, boolean direct) {
    private static final String MARK = "secperm-part-";

    /** Kustomize carries a field that it does not know into each object that the part makes or changes. */
    Node marked(int number) {
        Node tree = document.tree();
        if (tree instanceof Node.Sequence operations) {
            return Nodes.of(Lists.plus(
                    operations.items(), Nodes.mapping("op", "add", "path", "/" + MARK + number, "value", true)));
        }
        return tree instanceof Mapping object && !object.fields().isEmpty()
                ? object.with(MARK + number, Nodes.of(true))
                : tree;
    }

    /** The numbers of the parts that have left their mark on an object, in the order in which they are applied. */
    static List<Integer> numbersIn(Mapping object) {
        return object.fields().keySet().stream()
                .filter(name -> name.matches(MARK + "[0-9]{1,9}"))
                .map(name -> Integer.parseInt(name.substring(MARK.length())))
                .sorted()
                .toList();
    }
}
