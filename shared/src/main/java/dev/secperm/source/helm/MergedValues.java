package dev.secperm.source.helm;

import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import dev.secperm.source.Document;
import dev.secperm.source.RenderException;
import dev.secperm.source.text.SourceFile;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * All the values of a release as its templates see them. Some charts take a list or mapping as YAML in a string; here such a
 * string is a tree like any other.
 */
final class MergedValues {
    private final Mapping asGiven;
    private final Mapping tree;
    private final Set<Pointer> strings = new HashSet<>();

    MergedValues(Mapping asGiven) {
        this.asGiven = asGiven;
        this.tree = (Mapping) expanded(asGiven, Pointer.ROOT);
    }

    Mapping asGiven() {
        return asGiven;
    }

    Mapping tree() {
        return tree;
    }

    /** Changed values in the form that the chart takes. An empty string that has become a tree is YAML too. */
    Mapping inChartsForm(Mapping changed) {
        return (Mapping) collapsed(changed, asGiven, Pointer.ROOT);
    }

    private Node expanded(Node node, Pointer at) {
        if (node instanceof Node.Text text
                && text.value().contains(": ")
                && text.value().contains("\n")
                && !text.value().contains("{{")) {
            try {
                List<Document> documents = Document.fixed(text).embedded();
                if (documents.size() == 1 && !Nodes.isScalar(documents.get(0).tree())) {
                    strings.add(at);
                    return documents.get(0).tree();
                }
            } catch (RenderException e) {
                return node;
            }
        }
        return Nodes.mapParts(node, (name, part) -> expanded(part, at.child(name)));
    }

    private Node collapsed(Node node, @Nullable Node given, Pointer at) {
        if (given != null && node == at.in(tree)) {
            return given;
        } else if (given instanceof Node.Text text
                && !Nodes.isScalar(node)
                && (strings.contains(at) || text.value().isEmpty())) {
            return Nodes.of(SourceFile.of("", text.value()).with(0, node).text());
        }
        return given == null
                ? node
                : Nodes.mapParts(
                        node, (name, part) -> collapsed(part, Pointer.of(name).in(given), at.child(name)));
    }
}
