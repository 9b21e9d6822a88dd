package dev.secperm.source;

import dev.secperm.evidence.Lists;
import dev.secperm.fix.Repair;
import dev.secperm.manifest.Documents;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Position;
import dev.secperm.manifest.Provenance;
import dev.secperm.manifest.Resource;
import dev.secperm.source.text.Edited;
import dev.secperm.source.text.SourceFile;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A tree that a source reads, and the means to change it: a document of a file, a field of an object, or YAML in a string.
 *
 * @param editor gives the ways to make the tree another one; none if it cannot be changed
 */
public record Document(Node tree, BiFunction<Node, Draft, List<Draft>> editor) {
    public static Document fixed(Node tree) {
        return new Document(tree, (wanted, draft) -> List.of());
    }

    /** A file without content has one empty document. */
    public static List<Document> in(SourceFile file) {
        return documents(Documents.read(file.name(), file.text()), (index, tree) -> (wanted, draft) -> {
            SourceFile now = Objects.requireNonNullElse(draft.file(file.name()), file);
            Node current = index < now.documents().size() ? now.documents().get(index) : tree;
            return now.encrypted()
                    ? List.of()
                    : List.of(draft.with(new Edited(
                            now,
                            now.with(index, Rebase.onto(current, tree, wanted)),
                            draft.bytes(file.name()) == null)));
        });
    }

    public static Document of(Source source, Resource object) {
        return new Document(
                object.body(),
                (wanted, draft) -> source.place(
                                List.of(new Repair(object, (Mapping) wanted, List.of(), List.of(), List.of())), draft)
                        .toList());
    }

    public List<Draft> edit(Node wanted, Draft draft) {
        return editor.apply(wanted, draft);
    }

    /** One that is unset is an empty mapping. */
    public Document part(Pointer path) {
        return new Document(
                Objects.requireNonNullElse(path.in(tree), Mapping.EMPTY),
                (wanted, draft) -> edit(path.setIn(tree, wanted), draft));
    }

    /** The documents in a string, at their lines in the file that holds the string. */
    public List<Document> embedded() {
        SourceFile text = SourceFile.of("", tree instanceof Node.Text string ? string.value() : "");
        Position start = Provenance.positionOf(tree.at());
        Documents read = Documents.read(start == null ? "" : start.file(), text.text());
        return documents(
                new Documents(Lists.map(read.nodes(), node -> shifted(node, start)), read.error()),
                (index, inner) -> (wanted, draft) -> {
                    String edited = text.with(index, wanted).text();
                    return edit(Nodes.of(text.text().endsWith("\n") ? edited : edited.stripTrailing()), draft);
                });
    }

    private static List<Document> documents(
            Documents read, BiFunction<Integer, Node, BiFunction<Node, Draft, List<Draft>>> editors) {
        if (read.error() != null) {
            throw new RenderException(read.error().toString());
        }
        List<Document> documents = IntStream.range(0, read.nodes().size())
                .filter(i -> !(read.nodes().get(i) instanceof Node.Null))
                .mapToObj(i -> new Document(
                        read.nodes().get(i), editors.apply(i, read.nodes().get(i))))
                .toList();
        return documents.isEmpty() ? List.of(new Document(Mapping.EMPTY, editors.apply(0, Mapping.EMPTY))) : documents;
    }

    /** A block starts on the line after its header. A string that is a whole file starts at 1:1. */
    private static Node shifted(Node node, @Nullable Position start) {
        Position at = start != null && node.at() instanceof Position inner
                ? new Position(start.file(), inner.line() + (start.column() == 1 ? 0 : start.line()), inner.column())
                : null;
        return Nodes.placed(Nodes.mapParts(node, (name, part) -> shifted(part, start)), at);
    }
}
