package dev.secperm.fix.source;

import dev.secperm.files.access.Mode;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.Difference;
import dev.secperm.manifest.Documents;
import dev.secperm.manifest.JsonWriter;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Position;
import dev.secperm.manifest.Provenance;
import dev.secperm.manifest.YamlWriter;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;

/** A manifest file as text, with what it takes to save that text in the same form. */
public record SourceFile(String name, String text, Charset charset, boolean byteOrderMark) {
    private static final String MARK = "\ufeff";
    private static final int MOST_PASSES = 100;

    public static SourceFile of(String name, byte[] bytes) {
        try (YamlUnicodeReader reader = new YamlUnicodeReader(new ByteArrayInputStream(bytes))) {
            reader.read();
            String text = new String(bytes, reader.getEncoding());
            return new SourceFile(
                    name,
                    text.startsWith(MARK) ? text.substring(1) : text,
                    reader.getEncoding(),
                    text.startsWith(MARK) || reader.getEncoding().name().startsWith("UTF-32"));
        } catch (IOException e) {
            throw new BadInputException(
                    new Position(name, 1, 1), "not text in UTF-8, or in UTF-16 with a byte-order mark");
        }
    }

    public byte[] bytes() {
        return marked().getBytes(charset);
    }

    public String marked() {
        return byteOrderMark ? MARK + text : text;
    }

    public boolean json() {
        return Documents.isJson(text);
    }

    public List<Node> documents() {
        Documents documents = Documents.read(name, text);
        if (documents.error() != null) {
            throw new BadInputException(documents.error().at(), "this file has an error, so it is not edited");
        }
        return documents.nodes();
    }

    /**
     * The file with the objects that start at these positions replaced. After each round of splices the text is read
     * again, so the result is known to mean exactly what is wanted, also where an anchor has other users.
     */
    public SourceFile with(Map<Position, Mapping> objects) {
        List<Node> original = documents();
        List<Node> wanted =
                original.stream().map(document -> replaced(document, objects)).toList();
        SourceFile file = this;
        for (int pass = 0; pass < MOST_PASSES; pass++) {
            Documents read = Documents.read(name, file.text);
            if (read.error() != null || read.nodes().size() != wanted.size()) {
                break;
            } else if (Nodes.same(Nodes.of(read.nodes()), Nodes.of(wanted))) {
                return file.withOctalComments(original, wanted);
            }
            EditPass edits = new EditPass(file.layout());
            List<Span> spans = file.spans();
            IntStream.range(0, wanted.size())
                    .forEach(i -> edits.compare(spans.get(i), read.nodes().get(i), wanted.get(i)));
            file = file.spliced(edits.splices());
        }
        throw new BadInputException(
                new Position(name, 1, 1),
                "this change cannot be made in place, perhaps since it removes an anchor; -o patch prints it");
    }

    /** The file with new objects at its end. */
    public SourceFile plus(List<Mapping> objects) {
        String more = json()
                ? objects.stream().map(object -> JsonWriter.text(object) + "\n").collect(Collectors.joining())
                : (text.isEmpty() ? "" : "---\n") + YamlWriter.documents(objects);
        return objects.isEmpty()
                ? this
                : new SourceFile(name, finished(text) + more.replace("\n", newline()), charset, byteOrderMark);
    }

    /** The file with all of its objects in this order. A document takes its comments along; the items of a list are rewritten. */
    public SourceFile inOrder(List<Mapping> objects) {
        List<Position> wanted = objects.stream()
                .map(object -> Objects.requireNonNull(Provenance.positionOf(object.at())))
                .toList();
        List<Position> slots = wanted.stream()
                .sorted(Comparator.comparingInt(Position::line).thenComparingInt(Position::column))
                .toList();
        if (json()
                || documents().stream()
                        .anyMatch(document -> document instanceof Mapping mapping && mapping.has("items"))) {
            return with(IntStream.range(0, slots.size()).boxed().collect(Collectors.toMap(slots::get, objects::get)));
        }
        TreeMap<Integer, String> documents = new TreeMap<>();
        int line = 1;
        for (String document : text.split("(?m)^(?=---(\\s|$))", -1)) {
            documents.put(line, document);
            line += (int) document.lines().count();
        }
        Map<Integer, String> moved = new TreeMap<>(documents);
        for (int i = 0; i < slots.size(); i++) {
            int slot = Objects.requireNonNull(documents.floorKey(slots.get(i).line()));
            String document = finished(Objects.requireNonNull(
                                    documents.floorEntry(wanted.get(i).line()))
                            .getValue())
                    .replaceFirst("^---\\r?\\n", "");
            boolean marked =
                    Objects.requireNonNull(documents.get(slot)).startsWith("---") && !document.startsWith("---");
            moved.put(slot, (marked ? "---" + newline() : "") + document);
        }
        return new SourceFile(name, String.join("", moved.values()), charset, byteOrderMark);
    }

    /** The lines, counted from 0, that hold a Secret's data or its annotations, where kubectl keeps a copy. */
    public BitSet secretLines() {
        List<Span> secret = new ArrayList<>();
        spans().forEach(document -> findSecrets(document, false, secret));
        BitSet lines = new BitSet();
        int line = 0;
        int offset = 0;
        for (Span span : secret) {
            for (; offset < span.end() - 1; offset++) {
                lines.set(line, lines.get(line) || offset >= span.start());
                line += text.charAt(offset) == '\n' ? 1 : 0;
            }
            lines.set(line);
        }
        return lines;
    }

    private static void findSecrets(Span span, boolean inSecretList, List<Span> found) {
        int kind = span.shape() == Span.Shape.MAPPING ? span.indexOf("kind") : -1;
        String title = kind < 0 ? "" : span.value(kind).key();
        for (int i = 0; i < span.entries(); i++) {
            String key = span.first(i).key();
            if (span.shape() == Span.Shape.LIST || key.equals("items")) {
                findSecrets(span.value(i), inSecretList || title.equals("SecretList"), found);
            } else if (key.equals("stringData")
                    || ((inSecretList || title.equals("Secret"))
                            && List.of("data", "metadata").contains(key))) {
                found.add(span.value(i));
            }
        }
    }

    /** Parsers disagree on 0440, so a mode is written in decimal, and its octal goes into a comment. */
    private SourceFile withOctalComments(List<Node> original, List<Node> wanted) {
        List<Splice> comments = new ArrayList<>();
        List<Span> spans = json() ? List.of() : spans();
        Layout layout = layout();
        for (int i = 0; i < spans.size(); i++) {
            for (Difference leaf : Difference.between(original.get(i), wanted.get(i)).stream()
                    .flatMap(Difference::leaves)
                    .toList()) {
                Span span = find(spans.get(i), leaf.path().steps());
                if (span != null
                        && leaf.value() instanceof Node.Int mode
                        && List.of("mode", "defaultMode").contains(leaf.path().last())) {
                    comments.add(layout.remark(span, Mode.octal(mode.value())));
                }
            }
        }
        SourceFile commented = spliced(comments);
        return comments.isEmpty()
                        || Nodes.same(
                                Nodes.of(Documents.read(name, commented.text).nodes()), Nodes.of(wanted))
                ? commented
                : this;
    }

    private static @Nullable Span find(Span span, List<String> steps) {
        if (steps.isEmpty()) {
            return span;
        }
        int index = span.shape() == Span.Shape.LIST ? Integer.parseInt(steps.get(0)) : span.indexOf(steps.get(0));
        return index < 0 || index >= span.entries() ? null : find(span.value(index), steps.subList(1, steps.size()));
    }

    private static Node replaced(Node node, Map<Position, Mapping> objects) {
        if (!(node instanceof Mapping mapping)) {
            return node;
        }
        Mapping changed = objects.get(Provenance.positionOf(mapping.at()));
        return changed != null
                ? changed
                : mapping.get("items") instanceof Node.Sequence list
                        ? mapping.with(
                                "items",
                                Nodes.of(list.items().stream()
                                        .map(item -> replaced(item, objects))
                                        .toList()))
                        : node;
    }

    private SourceFile spliced(List<Splice> splices) {
        return new SourceFile(name, Splice.apply(text, splices), charset, byteOrderMark);
    }

    private List<Span> spans() {
        return json() ? Spans.ofJson(text) : Spans.ofYaml(text);
    }

    private Layout layout() {
        return new Layout(text, json(), newline());
    }

    private String newline() {
        return text.contains("\r\n") ? "\r\n" : "\n";
    }

    private String finished(String lines) {
        return lines.isEmpty() || lines.endsWith("\n") ? lines : lines + newline();
    }
}
