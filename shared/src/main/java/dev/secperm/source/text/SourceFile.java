package dev.secperm.source.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.secperm.evidence.Lists;
import dev.secperm.files.access.Mode;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.Difference;
import dev.secperm.manifest.Documents;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.OpenShiftTemplate;
import dev.secperm.manifest.Position;
import dev.secperm.manifest.Provenance;
import dev.secperm.manifest.YamlWriter;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;

/** A manifest file as text, with what it takes to save that text in the same form. */
public record SourceFile(String name, String text, Charset charset, boolean byteOrderMark) {
    /** One object's place in the text. */
    record Located(Span span, String kind) {}

    /** Stands for a null that must be written out, as Helm's values need it. Elsewhere a null is an unset field. */
    public static final Node.Text EXPLICIT_NULL = new Node.Text("secperm-explicit-null", null);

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

    public static SourceFile of(String name, String text) {
        return new SourceFile(name, text, UTF_8, false);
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

    /** Whether SOPS has encrypted it. Its checksum covers every value, so any edit would make it undecryptable. */
    public boolean encrypted() {
        return text.contains("sops")
                && Lists.any(
                        documents(),
                        document -> document instanceof Mapping mapping && mapping.get("sops") instanceof Mapping);
    }

    /** The line on which each object starts, counted from 0, with what names the object. */
    public List<Map.Entry<Integer, String>> objectLines() {
        IntUnaryOperator lineOf = lineOfOffset();
        return Lists.map(
                objects(),
                object -> Map.entry(
                        lineOf.applyAsInt(object.span.start()),
                        object.kind
                                + Optional.ofNullable(find(object.span, List.of("metadata", "name")))
                                        .map(Span::key)
                                        .orElse("")));
    }

    List<Located> objects() {
        List<Located> objects = new ArrayList<>();
        spans().forEach(document -> addObjects(document, "", objects));
        return objects;
    }

    IntUnaryOperator lineOfOffset() {
        int[] ends = IntStream.range(0, text.length())
                .filter(i -> text.charAt(i) == '\n')
                .toArray();
        return offset -> {
            int found = Arrays.binarySearch(ends, offset);
            return found < 0 ? -found - 1 : found;
        };
    }

    private static void addObjects(Span span, String listKind, List<Located> objects) {
        String kind =
                Optional.ofNullable(find(span, List.of("kind"))).map(Span::key).orElse(listKind);
        Span items = kind.endsWith("List")
                ? find(span, List.of("items"))
                : kind.equals("Template") ? find(span, List.of("objects")) : null;
        if (items == null) {
            objects.add(new Located(span, kind));
        } else {
            items.parts().forEach(item -> addObjects(item, kind.replaceFirst("List$|^Template$", ""), objects));
        }
    }

    public List<Node> documents() {
        Documents documents = Documents.read(name, text);
        if (documents.error() != null) {
            throw new BadInputException(documents.error().at(), "this file has an error, so it is not edited");
        }
        return documents.nodes();
    }

    /** The file with the objects that start at these positions replaced. */
    public SourceFile with(Map<Position, Mapping> objects) {
        return withDocuments(Lists.map(documents(), document -> replaced(document, objects)));
    }

    /** The file with one document replaced. One that is missing or empty is written at the file's end. */
    public SourceFile with(int index, Node document) {
        List<Node> documents = new ArrayList<>(documents());
        if (index < documents.size() && !isBlank(documents.get(index))) {
            documents.set(index, document);
            return withDocuments(documents);
        }
        String kept = text.replaceFirst("(?m)^(\\{\\s*}|null|~)[ \\t]*(\\r?\\n)?", "");
        SourceFile started = withText((kept.isEmpty() || kept.endsWith("\n") ? kept : kept + newline())
                + YamlWriter.block(document).replace("\n", newline()));
        return started.withOctalComments(List.of(Mapping.EMPTY), List.of(document))
                .withExplicitNulls();
    }

    private boolean isBlank(Node document) {
        return document instanceof Node.Null
                || (document instanceof Mapping mapping && mapping.fields().isEmpty() && !name.endsWith(".json"));
    }

    private SourceFile withExplicitNulls() {
        return text.contains(EXPLICIT_NULL.value())
                ? withText(text.replaceAll("([\"']?)" + EXPLICIT_NULL.value() + "\\1", "null"))
                : this;
    }

    /** How often a mapping has a key for the second time. kubectl takes the last, and stricter readers refuse the text. */
    public long repeatedKeys() {
        return spans().stream().mapToLong(Span::repeatedKeys).sum();
    }

    /** After each round of splices the text is read again, so the result is known to mean what is wanted, anchors included. */
    private SourceFile withDocuments(List<Node> wanted) {
        if (newline().equals("\r")) {
            SourceFile edited = withText(text.replace('\r', '\n')).withDocuments(wanted);
            return withText(edited.text.replace('\n', '\r'));
        }
        List<Node> original = documents();
        SourceFile file = this;
        for (int pass = 0; pass < MOST_PASSES; pass++) {
            Documents read = Documents.read(name, file.text);
            if (read.error() != null || read.nodes().size() != wanted.size()) {
                break;
            } else if (Nodes.same(Nodes.of(read.nodes()), Nodes.of(wanted))) {
                return file.withOctalComments(original, wanted).withExplicitNulls();
            }
            EditPass edits = new EditPass(file.layout());
            List<Span> spans = file.spans();
            IntStream.range(0, wanted.size())
                    .forEach(i -> edits.compare(spans.get(i), read.nodes().get(i), wanted.get(i)));
            if (edits.splices().isEmpty()) {
                break;
            }
            file = file.spliced(edits.splices());
        }
        throw new BadInputException(
                new Position(name, 1, 1),
                "this change cannot be made in place, perhaps since it removes an anchor; -o patch prints it");
    }

    /** Parsers disagree on 0440, so a mode is written in decimal, and its octal goes into a comment. */
    private SourceFile withOctalComments(List<Node> original, List<Node> wanted) {
        List<Splice> comments = new ArrayList<>();
        List<Span> spans = json() ? List.of() : spans();
        Layout layout = layout();
        for (int i = 0; i < Math.min(spans.size(), wanted.size()); i++) {
            for (Difference leaf : Difference.between(original.get(i), wanted.get(i)).stream()
                    .flatMap(Difference::leaves)
                    .toList()) {
                Span span = find(spans.get(i), leaf.path().steps());
                if (span != null
                        && leaf.value() instanceof Node.Int mode
                        && leaf.path().last().matches("mode|.+Mode")) {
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
        int index = span.shape() == Span.Shape.LIST && steps.get(0).matches("[0-9]+")
                ? Integer.parseInt(steps.get(0))
                : span.indexOf(steps.get(0));
        return index < 0 || index >= span.entries() ? null : find(span.value(index), steps.subList(1, steps.size()));
    }

    private static Node replaced(Node node, Map<Position, Mapping> objects) {
        if (!(node instanceof Mapping mapping)) {
            return node;
        }
        if (OpenShiftTemplate.is(mapping)) {
            return OpenShiftTemplate.withParameters(
                    mapping.with(
                            "objects", Nodes.of(Lists.map(mapping.list("objects"), item -> replaced(item, objects)))),
                    mapping);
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
        return withText(Splice.apply(text, splices));
    }

    SourceFile withText(String other) {
        return new SourceFile(name, other, charset, byteOrderMark);
    }

    List<Span> spans() {
        return json() ? Spans.ofJson(text) : Spans.ofYaml(text);
    }

    private Layout layout() {
        return new Layout(text, json(), newline());
    }

    /** The line end that most lines have. */
    String newline() {
        int feeds = 0;
        int pairs = 0;
        for (int at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) {
            feeds++;
            pairs += text.startsWith("\r", at - 1) ? 1 : 0;
        }
        return feeds == 0 && text.contains("\r") ? "\r" : 2 * pairs > feeds ? "\r\n" : "\n";
    }
}
