package dev.secperm.manifest;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A JSON pointer. Trees are immutable, so a change gives a new tree that shares all the rest. */
public record Pointer(List<String> steps) {
    public static final Pointer ROOT = new Pointer(List.of());

    public static Pointer of(String... steps) {
        return new Pointer(List.of(steps));
    }

    public static Pointer parse(String text) {
        return new Pointer(Stream.of(text.split("/", -1))
                .skip(1)
                .map(step -> step.replace("~1", "/").replace("~0", "~"))
                .toList());
    }

    public Pointer child(Object step) {
        return resolve(of(step.toString()));
    }

    public Pointer resolve(Pointer below) {
        List<String> longer = new ArrayList<>(steps);
        longer.addAll(below.steps);
        return new Pointer(longer);
    }

    public Pointer parent() {
        return new Pointer(steps.subList(0, steps.size() - 1));
    }

    public String last() {
        return steps.get(steps.size() - 1);
    }

    public boolean startsWith(Pointer above) {
        return steps.size() >= above.steps.size()
                && steps.subList(0, above.steps.size()).equals(above.steps);
    }

    /** The value here; null if it is unset. */
    public @Nullable Node in(Node root) {
        Node node = root;
        for (String step : steps) {
            node = node instanceof Mapping mapping ? mapping.get(step) : item(node, step);
        }
        return node;
    }

    /** The mapping here; an empty one if there is none. */
    public Mapping mappingIn(Node root) {
        return in(root) instanceof Mapping mapping ? mapping : Mapping.EMPTY;
    }

    /** Sets the value here, making the mappings on the way. Null removes it, and an index past a list's end appends. */
    public Mapping set(Mapping root, @Nullable Node value) {
        return value == null && in(root) == null ? root : (Mapping) Objects.requireNonNull(set(root, 0, value));
    }

    /** As {@link #set}, in a tree of any type. */
    public Node setIn(Node root, @Nullable Node value) {
        return value == null && in(root) == null
                ? root
                : Objects.requireNonNullElse(set(root, 0, value), Mapping.EMPTY);
    }

    /** The string here; empty if there is none, whatever the tree's shape. */
    public String textIn(Node root) {
        return in(root) instanceof Node.Text text ? text.value() : "";
    }

    private @Nullable Node set(@Nullable Node node, int depth, @Nullable Node value) {
        if (depth == steps.size()) {
            return value;
        }
        String step = steps.get(depth);
        if (node instanceof Node.Sequence list) {
            List<Node> items = new ArrayList<>(list.items());
            int index = Math.min(Integer.parseInt(step), items.size());
            Node item = set(index < items.size() ? items.remove(index) : null, depth + 1, value);
            if (item != null) {
                items.add(index, item);
            }
            return new Node.Sequence(items, list.at());
        }
        Mapping mapping = node instanceof Mapping existing ? existing : Mapping.EMPTY;
        return mapping.with(step, set(mapping.get(step), depth + 1, value));
    }

    private static @Nullable Node item(@Nullable Node node, String step) {
        if (!(node instanceof Node.Sequence list)
                || step.isEmpty()
                || step.length() > 9
                || !step.chars().allMatch(c -> c >= '0' && c <= '9')) {
            return null;
        }
        int index = Integer.parseInt(step);
        return index < list.items().size() ? list.items().get(index) : null;
    }

    /** For sentences: {@code spec.containers[app].image}, with a list's items by name where they have one. */
    public String display(Node root) {
        StringBuilder text = new StringBuilder();
        Node node = root;
        for (String step : steps) {
            boolean inList = node instanceof Node.Sequence || (node == null && step.matches("[0-9]+"));
            node = node instanceof Mapping mapping ? mapping.get(step) : item(node, step);
            if (inList) {
                text.append('[')
                        .append(
                                node instanceof Mapping item && item.get("name") instanceof Node.Text name
                                        ? name.value()
                                        : step)
                        .append(']');
            } else {
                text.append(text.isEmpty() ? "" : ".").append(step);
            }
        }
        return text.toString();
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder();
        steps.forEach(step -> text.append('/').append(step.replace("~", "~0").replace("/", "~1")));
        return text.toString();
    }
}
