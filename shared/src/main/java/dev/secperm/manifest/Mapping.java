package dev.secperm.manifest;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A JSON object with typed access. As in the API server, a null field is an unset one. A field of the wrong type raises
 * {@link BadInputException}.
 */
public record Mapping(Map<String, Node> fields, @Nullable Provenance at) implements Node {
    public static final Mapping EMPTY = new Mapping(Map.of(), null);

    @Override
    public String typeName() {
        return "a mapping";
    }

    public @Nullable Node get(String name) {
        Node node = fields.get(name);
        return node instanceof Node.Null ? null : node;
    }

    public boolean has(String name) {
        return get(name) != null;
    }

    /** The mapping under this name; an empty one if it is unset. */
    public Mapping mapping(String name) {
        Node node = get(name);
        return node == null || Placeholders.is(node) ? EMPTY : as(Mapping.class, node, name, "a mapping");
    }

    public List<Node> list(String name) {
        Node node = get(name);
        return node == null || Placeholders.is(node)
                ? List.of()
                : as(Node.Sequence.class, node, name, "a list").items();
    }

    public List<Mapping> mappings(String name) {
        List<Node> items = list(name);
        if (items.isEmpty()) {
            return List.of();
        }
        List<Mapping> mappings = new ArrayList<>(items.size());
        for (int i = 0; i < items.size(); i++) {
            Node item = items.get(i);
            if (!(item instanceof Node.Null || Placeholders.is(item))) {
                mappings.add(
                        item instanceof Mapping mapping
                                ? mapping
                                : as(Mapping.class, item, "an item of " + name, "a mapping"));
            }
        }
        return mappings;
    }

    public @Nullable Field<String> textField(String name) {
        Node node = get(name);
        return node == null ? null : asText(name, node);
    }

    public @Nullable String text(String name) {
        Node node = get(name);
        return node == null ? null : as(Node.Text.class, node, name, "a string").value();
    }

    /** The API server makes no difference between an empty string and an unset one. */
    public String text(String name, String fallback) {
        String text = text(name);
        return text == null || text.isEmpty() ? fallback : text;
    }

    /** A name or a path, with the defaults of its placeholders filled in. In a script, the same spelling is the shell's. */
    public @Nullable Field<String> nameField(String name) {
        Field<String> field = textField(name);
        return field == null || !Placeholders.in(field.value())
                ? field
                : new Field<>(name, Placeholders.withDefaults(field.value()), field.spelling(), field.at());
    }

    /** As {@link #nameField}. */
    public String name(String name, String fallback) {
        return Placeholders.withDefaults(text(name, fallback));
    }

    public Field<String> requiredText(String name, String owner) {
        Field<String> field = nameField(name);
        if (field == null || field.spelling().isEmpty()) {
            throw new BadInputException(at, owner + " has no " + name);
        }
        return field;
    }

    public List<Field<String>> textFields(String name) {
        List<Field<String>> texts = new ArrayList<>();
        for (Node item : list(name)) {
            texts.add(item instanceof Node.Null ? new Field<>(name, "", "", item.at()) : asText(name, item));
        }
        return texts;
    }

    public List<String> texts(String name) {
        return !has(name)
                ? List.of()
                : textFields(name).stream().map(Field::value).toList();
    }

    public @Nullable Field<Long> number(String name) {
        Node node = get(name);
        return node == null ? null : asNumber(name, node);
    }

    public List<Field<Long>> numbers(String name) {
        return !has(name)
                ? List.of()
                : list(name).stream().map(item -> asNumber(name, item)).toList();
    }

    public @Nullable Field<Boolean> flag(String name) {
        Node node = get(name);
        if (node == null || Placeholders.unknown(node)) {
            return null;
        }
        boolean value = as(Node.Bool.class, Placeholders.resolved(node), name, "true or false")
                .value();
        return new Field<>(name, value, String.valueOf(value), node.at());
    }

    public boolean isTrue(String name) {
        Field<Boolean> flag = flag(name);
        return flag != null && flag.value();
    }

    public boolean isFalse(String name) {
        Field<Boolean> flag = flag(name);
        return flag != null && !flag.value();
    }

    /** A copy with only these fields. */
    public Mapping only(Collection<String> names) {
        Map<String, Node> kept = new LinkedHashMap<>(fields);
        kept.keySet().retainAll(names);
        return new Mapping(kept, at);
    }

    /** A copy with one field set or, for null, removed. */
    public Mapping with(String name, @Nullable Node value) {
        if (value != null && fields instanceof FieldMap few) {
            return new Mapping(few.with(name, value), at);
        }
        Map<String, Node> copy = new LinkedHashMap<>(fields);
        copy.compute(name, (key, old) -> value);
        return new Mapping(copy, at);
    }

    private static Field<String> asText(String name, Node node) {
        String value = as(Node.Text.class, node, name, "a string").value();
        return new Field<>(name, value, value, node.at());
    }

    private static Field<Long> asNumber(String name, Node node) {
        if (node instanceof Node.Text text && Placeholders.unknown(text)) {
            return new Field<>(
                    name,
                    Placeholders.UNKNOWN_NUMBER,
                    text.value().startsWith("$") ? text.value() : "(not known)",
                    node.at());
        }
        Node.Int number = as(Node.Int.class, Placeholders.resolved(node), name, "a whole number");
        return new Field<>(name, number.value(), number.spelling(), node.at());
    }

    private static <T extends Node> T as(Class<T> type, Node node, String name, String wanted) {
        if (type.isInstance(node)) {
            return type.cast(node);
        }
        String advice = "";
        if (type == Node.Text.class && !(node instanceof Mapping || node instanceof Node.Sequence)) {
            advice = "; put it in quotes";
        } else if (node instanceof Node.Text && (type == Node.Int.class || type == Node.Bool.class)) {
            advice = "; write it without quotes";
        }
        throw new BadInputException(node.at(), name + " must be " + wanted + ", not " + node.typeName() + advice);
    }
}
