package dev.secperm.manifest;

import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes and compares trees. */
public final class Nodes {
    private Nodes() {}

    /** A node from a string, number, boolean, list, map or node. */
    public static Node of(@Nullable Object value) {
        if (value instanceof Node node) {
            return node;
        } else if (value instanceof Boolean flag) {
            return new Node.Bool(flag, null);
        } else if (value instanceof Double number) {
            return Scalars.real(number, number.toString(), null);
        } else if (value instanceof Number number) {
            return new Node.Int(number.longValue(), number.toString(), null);
        } else if (value instanceof Collection<?> items) {
            return new Node.Sequence(items.stream().map(Nodes::of).toList(), null);
        } else if (value instanceof Map<?, ?> map) {
            Map<String, Node> fields = new LinkedHashMap<>();
            map.forEach((key, field) -> fields.put(key.toString(), of(field)));
            return new Mapping(fields, null);
        }
        return value == null ? new Node.Null(null) : new Node.Text(value.toString(), null);
    }

    /** A mapping from names and values in turn. A null value leaves its field out. */
    public static Mapping mapping(@Nullable Object... namesAndValues) {
        FieldMap.Builder fields = new FieldMap.Builder();
        for (int i = 0; i < namesAndValues.length; i += 2) {
            if (namesAndValues[i + 1] != null) {
                fields.put(String.valueOf(namesAndValues[i]), of(namesAndValues[i + 1]));
            }
        }
        return new Mapping(fields.build(), null);
    }

    /** Whether the API server would take them for one value: provenance, spelling, order of fields and nulls aside. */
    public static boolean same(@Nullable Node a, @Nullable Node b) {
        if (a == b) {
            return true;
        } else if (a instanceof Mapping x && b instanceof Mapping y) {
            return sameFields(x, y);
        } else if (a instanceof Node.Sequence x && b instanceof Node.Sequence y) {
            return x.items().size() == y.items().size()
                    && IntStream.range(0, x.items().size())
                            .allMatch(i -> same(x.items().get(i), y.items().get(i)));
        }
        return Objects.equals(scalar(a), scalar(b));
    }

    private static boolean sameFields(Mapping a, Mapping b) {
        for (Map.Entry<String, Node> field : a.fields().entrySet()) {
            if (!same(field.getValue(), b.fields().get(field.getKey()))) {
                return false;
            }
        }
        for (String name : b.fields().keySet()) {
            if (!a.has(name) && b.has(name)) {
                return false;
            }
        }
        return true;
    }

    /** A mapping or list with each of its parts changed. The function gets the part's name or index too. */
    public static Node mapParts(Node node, BiFunction<String, Node, Node> change) {
        if (node instanceof Mapping mapping) {
            FieldMap.Builder fields = new FieldMap.Builder();
            mapping.fields().forEach((name, value) -> fields.put(name, change.apply(name, value)));
            return new Mapping(fields.build(), node.at());
        }
        return node instanceof Node.Sequence list
                ? new Node.Sequence(
                        IntStream.range(0, list.items().size())
                                .mapToObj(i -> change.apply(
                                        Integer.toString(i), list.items().get(i)))
                                .toList(),
                        node.at())
                : node;
    }

    /** Visits every value of a tree, each before its parts. */
    public static void walk(Node node, Pointer at, BiConsumer<Pointer, Node> visitor) {
        visitor.accept(at, node);
        if (node instanceof Mapping mapping) {
            mapping.fields().forEach((name, value) -> walk(value, at.child(name), visitor));
        } else if (node instanceof Node.Sequence list) {
            for (int i = 0; i < list.items().size(); i++) {
                walk(list.items().get(i), at.child(i), visitor);
            }
        }
    }

    public static boolean isScalar(@Nullable Node node) {
        return !(node instanceof Mapping || node instanceof Node.Sequence);
    }

    /** A scalar with the type that this text has in YAML without quotes. */
    public static Node plain(String text, @Nullable Provenance at) {
        return Scalars.resolve(text, at);
    }

    /** How many values a tree holds, counted no further than just past the limit. */
    public static long size(Node node, long limit) {
        Collection<Node> parts = node instanceof Mapping mapping
                ? mapping.fields().values()
                : node instanceof Node.Sequence list ? list.items() : List.of();
        long size = 1;
        for (Iterator<Node> part = parts.iterator(); part.hasNext() && size <= limit; ) {
            size += size(part.next(), limit - size);
        }
        return size;
    }

    /** The Java value of a scalar, null for null, and a mapping or list as it is. */
    public static @Nullable Object scalar(@Nullable Node node) {
        if (node instanceof Node.Text text) {
            return text.value();
        } else if (node instanceof Node.Int number) {
            return number.value();
        } else if (node instanceof Node.Bool flag) {
            return flag.value();
        } else if (node instanceof Node.Real number) {
            return number.value();
        }
        return node instanceof Node.Null ? null : node;
    }

    /** For sentences: a scalar bare, anything else as JSON. */
    public static String display(@Nullable Node node) {
        Object value = scalar(node);
        return value instanceof Node tree ? JsonWriter.text(tree) : String.valueOf(value);
    }

    /**
     * Returns {@code after} with provenances: a value that {@code before} has too keeps its own, and a new or changed
     * one gets {@code at}.
     */
    public static Node stamp(@Nullable Node before, Node after, @Nullable Provenance at) {
        if (before == after) {
            return after;
        } else if (after instanceof Mapping mapping) {
            Mapping old = before instanceof Mapping existing ? existing : null;
            FieldMap.Builder fields = new FieldMap.Builder();
            mapping.fields()
                    .forEach((name, value) -> fields.put(
                            name, stamp(old == null ? null : old.fields().get(name), value, at)));
            return new Mapping(fields.build(), old == null ? at : old.at());
        } else if (after instanceof Node.Sequence list) {
            Node.Sequence old = before instanceof Node.Sequence existing ? existing : new Node.Sequence(List.of(), at);
            int[] origins = Difference.align(old.items(), list.items());
            return new Node.Sequence(
                    IntStream.range(0, origins.length)
                            .mapToObj(i -> stamp(
                                    origins[i] < 0 ? null : old.items().get(origins[i]),
                                    list.items().get(i),
                                    at))
                            .toList(),
                    old.at());
        }
        return before != null && same(before, after) ? before : placed(after, at);
    }

    /** The tree without the values that have this provenance, except those that now hold others. */
    public static @Nullable Node without(Node node, Provenance at) {
        if (node instanceof Mapping mapping) {
            Mapping kept = mapping;
            for (Map.Entry<String, Node> field : mapping.fields().entrySet()) {
                Node value = without(field.getValue(), at);
                kept = value == field.getValue() ? kept : kept.with(field.getKey(), value);
            }
            return kept.at() == at && kept.fields().isEmpty() ? null : kept;
        } else if (node instanceof Node.Sequence list) {
            List<Node> kept = list.items().stream()
                    .filter(item -> item.at() != at)
                    .map(item -> Objects.requireNonNull(without(item, at)))
                    .toList();
            return list.at() == at && kept.isEmpty() ? null : new Node.Sequence(kept, list.at());
        }
        return node.at() == at ? null : node;
    }

    /** The same value, with another provenance. Its parts keep theirs. */
    public static Node placed(Node node, @Nullable Provenance at) {
        if (node instanceof Mapping mapping) {
            return new Mapping(mapping.fields(), at);
        } else if (node instanceof Node.Sequence list) {
            return new Node.Sequence(list.items(), at);
        } else if (node instanceof Node.Text text) {
            return new Node.Text(text.value(), at);
        } else if (node instanceof Node.Int number) {
            return new Node.Int(number.value(), number.spelling(), at);
        } else if (node instanceof Node.Bool flag) {
            return new Node.Bool(flag.value(), at);
        }
        return node instanceof Node.Real number ? new Node.Real(number.value(), at) : new Node.Null(at);
    }
}
