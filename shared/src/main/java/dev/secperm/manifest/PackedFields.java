package dev.secperm.manifest;

import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The fields of a mapping, in a tenth of the memory that their trees take. A long input keeps each object's {@code spec} and
 * {@code status} like this. Reading a field unpacks them for good, whereas {@link #unpacked} leaves them packed.
 */
final class PackedFields extends AbstractMap<String, Node> {

    private enum Tag {
        MAPPING,
        SEQUENCE,
        TEXT,
        INT,
        REAL,
        TRUE,
        FALSE,
        NULL
    }

    private static final List<Tag> TAGS = List.of(Tag.values());

    private final byte[] code;
    private final List<String> words;
    private final Position start;
    private final AtomicReference<@Nullable Map<String, Node>> kept = new AtomicReference<>();

    private PackedFields(byte[] code, List<String> words, Position start) {
        this.code = code;
        this.words = words;
        this.start = start;
    }

    /** The same object with its fields unpacked. Once the caller drops the result, its memory is free again. */
    static Mapping unpacked(Mapping object) {
        Mapping whole = object;
        for (String name : Packer.FIELDS) {
            if (object.get(name) instanceof Mapping field && field.fields() instanceof PackedFields packed) {
                whole = whole.with(name, new Mapping(packed.new Unpacker().fields(), field.at()));
            }
        }
        return whole;
    }

    @Override
    public @Nullable Node get(Object name) {
        return fields().get(name);
    }

    @Override
    public boolean containsKey(Object name) {
        return fields().containsKey(name);
    }

    @Override
    public Set<Entry<String, Node>> entrySet() {
        return fields().entrySet();
    }

    private Map<String, Node> fields() {
        if (kept.get() == null) {
            kept.compareAndSet(null, new Unpacker().fields());
        }
        return Objects.requireNonNull(kept.get());
    }

    /** Packs the objects of one text, which share a table of words. Each node becomes a few numbers of seven bits to a byte. */
    static final class Packer {

        /** A shorter text is not worth packing. */
        static final int LONG_TEXT = 64 << 10;

        private static final List<String> FIELDS = List.of("spec", "status");

        private final List<String> words = new ArrayList<>();
        private final Map<String, Integer> indexes = new HashMap<>();
        private byte[] code = new byte[1 << 10];
        private int length;
        private int firstLine;
        private boolean inItems;

        /** Called before the value of a field is read. */
        void enter(int depth, String name) {
            inItems = depth == 0 ? name.equals("items") : inItems;
        }

        /** The value of a field at this depth, packed if it is the bulk of an object or of a List's item. */
        Node field(int depth, String name, Node value) {
            if (depth == (inItems ? 2 : 0)
                    && FIELDS.contains(name)
                    && value instanceof Mapping mapping
                    && mapping.at() instanceof Position at) {
                length = 0;
                firstLine = at.line();
                fields(mapping);
                return new Mapping(new PackedFields(Arrays.copyOf(code, length), words, at), at);
            }
            return value;
        }

        private void fields(Mapping mapping) {
            number(mapping.fields().size());
            mapping.fields().forEach((name, value) -> {
                word(name);
                node(value);
            });
        }

        private void node(Node node) {
            Position at = (Position) Objects.requireNonNull(node.at());
            number(at.line() - firstLine);
            number(at.column());
            if (node instanceof Mapping mapping) {
                tag(Tag.MAPPING);
                fields(mapping);
            } else if (node instanceof Node.Sequence list) {
                tag(Tag.SEQUENCE);
                number(list.items().size());
                list.items().forEach(this::node);
            } else if (node instanceof Node.Text text) {
                tag(Tag.TEXT);
                word(text.value());
            } else if (node instanceof Node.Int whole) {
                tag(Tag.INT);
                number(whole.value());
                word(whole.spelling());
            } else if (node instanceof Node.Real real) {
                tag(Tag.REAL);
                number(Double.doubleToRawLongBits(real.value()));
            } else {
                tag(node instanceof Node.Bool flag ? (flag.value() ? Tag.TRUE : Tag.FALSE) : Tag.NULL);
            }
        }

        private void tag(Tag tag) {
            number(TAGS.indexOf(tag));
        }

        private void word(String word) {
            Integer index = indexes.get(word);
            if (index == null) {
                index = words.size();
                indexes.put(word, index);
                words.add(word);
            }
            number(index);
        }

        private void number(long number) {
            code = length + Long.SIZE > code.length ? Arrays.copyOf(code, 2 * code.length) : code;
            long rest = number;
            for (; rest >>> 7 != 0; rest >>>= 7) {
                code[length++] = (byte) (rest | 0x80);
            }
            code[length++] = (byte) rest;
        }
    }

    private final class Unpacker {

        private int next;

        Map<String, Node> fields() {
            FieldMap.Builder fields = new FieldMap.Builder();
            for (long left = number(); left > 0; left--) {
                fields.put(word(), node());
            }
            return fields.build();
        }

        private Node node() {
            Position at =
                    new Position(start.file(), start.line() + (int) number(), (int) number(), start.template(), null);
            return switch (TAGS.get((int) number())) {
                case MAPPING -> new Mapping(fields(), at);
                case SEQUENCE -> new Node.Sequence(items(), at);
                case TEXT -> new Node.Text(word(), at);
                case INT -> new Node.Int(number(), word(), at);
                case REAL -> new Node.Real(Double.longBitsToDouble(number()), at);
                case TRUE -> new Node.Bool(true, at);
                case FALSE -> new Node.Bool(false, at);
                case NULL -> new Node.Null(at);
            };
        }

        private List<Node> items() {
            Node[] items = new Node[(int) number()];
            Arrays.setAll(items, index -> node());
            return List.of(items);
        }

        private String word() {
            return words.get((int) number());
        }

        private long number() {
            long number = 0;
            for (int shift = 0; ; shift += 7) {
                byte part = code[next++];
                number |= (part & 0x7fL) << shift;
                if (part >= 0) {
                    return number;
                }
            }
        }
    }
}
