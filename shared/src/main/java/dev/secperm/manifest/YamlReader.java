package dev.secperm.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.DocumentStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.parser.Parser;

/** Builds trees from the YAML parser's events, with kubectl's rules for scalars, duplicate keys and merges. */
final class YamlReader {

    private static final String BINARY_TAG = "tag:yaml.org,2002:binary";
    private static final Set<String> TYPED_TAGS = Set.of(
            "tag:yaml.org,2002:int", "tag:yaml.org,2002:float", "tag:yaml.org,2002:bool", "tag:yaml.org,2002:null");

    /** An anchored value, with the size and height that each alias of it adds to the tree. */
    private record Anchored(Node node, long size, int height) {}

    private final String file;
    private final int linesBefore;
    private final AtomicLong aliasedValues;
    private final Parser parser;
    private final Map<String, Anchored> anchors = new HashMap<>();
    // A large input repeats a few hundred words; sharing them halves the tree's memory.
    private final Map<String, String> words = new HashMap<>();
    private final NavigableMap<Integer, String> templates;
    private final PackedFields.@Nullable Packer packer;
    private @Nullable String template;
    private long values;

    private int deepest;

    private YamlReader(String file, String text, int linesBefore, AtomicLong aliasedValues) {
        this.linesBefore = linesBefore;
        this.aliasedValues = aliasedValues;
        this.file = file;
        this.templates = HelmSources.byLine(text);
        this.parser = KubectlYaml.parser(text);
        this.packer = text.length() < PackedFields.Packer.LONG_TEXT ? null : new PackedFields.Packer();
    }

    /**
     * Reads the part of a file that starts after {@code linesBefore} lines. All parts share one count of aliased
     * values.
     */
    static void read(String file, String text, int linesBefore, AtomicLong aliasedValues, Consumer<Node> documents) {
        YamlReader reader = new YamlReader(file, text, linesBefore, aliasedValues);
        try {
            reader.readAll(documents);
        } catch (MarkedYamlEngineException e) {
            throw SyntaxErrors.explain(
                    reader.position(e.getProblemMark()), "\n".repeat(linesBefore) + text, "YAML", e.getProblem());
        } catch (ReaderException e) {
            throw SyntaxErrors.controlCharacter(file, "\n".repeat(linesBefore) + text, e.getCodePoint());
        }
    }

    private void readAll(Consumer<Node> documents) {
        while (parser.hasNext()) {
            Event start = parser.next();
            if (start.getEventId() == Event.ID.DocumentStart) {
                anchors.clear();
                Event first = parser.next();
                // Helm's comment stands between the start of a document and its content.
                int from = ((DocumentStartEvent) start).isExplicit()
                        ? start.getStartMark().map(Mark::getLine).orElse(0)
                        : 0;
                template =
                        templates
                                .subMap(
                                        from,
                                        first.getStartMark().map(Mark::getLine).orElse(from))
                                .values()
                                .stream()
                                .findFirst()
                                .orElse(null);
                documents.accept(node(first, 0));
            }
        }
    }

    private Node node(Event event, int depth) {
        Position at = position(event.getStartMark());
        if (event instanceof AliasEvent alias) {
            return alias(alias.getAlias().getValue(), depth, at);
        }
        Limits.checkDepth(depth, at);
        long valuesBefore = values++;
        int deepestBefore = deepest;
        deepest = depth;
        Node node = switch (event.getEventId()) {
            case MappingStart -> mapping(depth, at);
            case SequenceStart -> sequence(depth, at);
            default -> scalar((ScalarEvent) event, at);
        };
        var anchor = ((NodeEvent) event).getAnchor();
        if (anchor.isPresent()) {
            anchors.put(anchor.get().getValue(), new Anchored(node, values - valuesBefore, deepest - depth));
        }
        deepest = Math.max(deepest, deepestBefore);
        return node;
    }

    private Node alias(String name, int depth, Position at) {
        Anchored target = anchors.get(name);
        if (target == null) {
            throw new BadInputException(at, "this alias names no earlier anchor; quote a value that starts with *");
        }
        Limits.checkDepth(depth + target.height(), at);
        deepest = Math.max(deepest, depth + target.height());
        values += target.size();
        if (aliasedValues.addAndGet(target.size()) > Limits.MAX_ALIASED_VALUES) {
            throw new BadInputException(at, "aliases expand to more than " + Limits.MAX_ALIASED_VALUES + " values");
        }
        return target.node();
    }

    private Node scalar(ScalarEvent event, Position at) {
        boolean typed = event.getTag().map(TYPED_TAGS::contains).orElse(event.isPlain());
        String text = words.computeIfAbsent(KubectlYaml.text(event), Function.identity());
        if (event.getTag().filter(BINARY_TAG::equals).isPresent()) {
            return decoded(text, at);
        }
        return typed ? Scalars.resolve(text, at) : new Node.Text(text, at);
    }

    private Node sequence(int depth, Position at) {
        List<Node> items = new ArrayList<>();
        for (Event next = parser.next(); next.getEventId() != Event.ID.SequenceEnd; next = parser.next()) {
            items.add(node(next, depth + 1));
        }
        return new Node.Sequence(List.copyOf(items), at);
    }

    private Node mapping(int depth, Position at) {
        FieldMap.Builder fields = new FieldMap.Builder();
        for (Event next = parser.next(); next.getEventId() != Event.ID.MappingEnd; next = parser.next()) {
            boolean merges = next instanceof ScalarEvent key
                    && key.isPlain()
                    && key.getValue().equals("<<");
            String key = key(node(next, depth + 1), at);
            if (packer != null) {
                packer.enter(depth, key);
            }
            Node value = node(parser.next(), depth + 1);
            if (merges) {
                merge(value, fields);
            } else {
                // Packing would turn an alias into a copy.
                fields.put(key, packer == null || !anchors.isEmpty() ? value : packer.field(depth, key, value));
            }
        }
        return new Mapping(fields.build(), at);
    }

    /** kubectl merges where the key stands, over the keys above it; of several mappings the first wins. */
    private static void merge(Node value, FieldMap.Builder fields) {
        List<Node> sources = value instanceof Node.Sequence list ? list.items() : List.of(value);
        for (int i = sources.size() - 1; i >= 0; i--) {
            if (!(sources.get(i) instanceof Mapping source)) {
                throw new BadInputException(value.at(), "<< needs a mapping or a list of mappings");
            }
            source.fields().forEach(fields::put);
        }
    }

    private static String key(Node key, Position owner) {
        if (key instanceof Node.Text text) {
            return text.value();
        } else if (key instanceof Node.Int number) {
            return Long.toString(number.value());
        } else if (key instanceof Node.Bool flag) {
            return Boolean.toString(flag.value());
        } else if (key instanceof Node.Real number) {
            return Double.toString(number.value());
        } else if (key instanceof Mapping) {
            // To a YAML parser, {{ .Values.x }} is a mapping whose key is a mapping.
            throw SyntaxErrors.unrenderedTemplate(owner);
        }
        throw new BadInputException(key.at(), "a key must be a string, not " + key.typeName());
    }

    private Position position(Optional<Mark> mark) {
        return mark.isEmpty()
                ? new Position(file, 1, 1)
                : new Position(
                        file, linesBefore + mark.get().getLine() + 1, mark.get().getColumn() + 1, template, null);
    }

    private static Node decoded(String base64, Position at) {
        try {
            return new Node.Text(new String(Base64.getDecoder().decode(base64.replaceAll("\\s", "")), UTF_8), at);
        } catch (IllegalArgumentException e) {
            throw new BadInputException(at, "a !!binary value must be base64");
        }
    }
}
