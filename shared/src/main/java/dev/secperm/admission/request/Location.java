package dev.secperm.admission.request;

import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.Field;
import dev.secperm.manifest.Limits;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A path in Gatekeeper's grammar, such as {@code spec.containers[name: *].image}. */
public record Location(List<Step> steps) {
    private static final int LONGEST = 2000;
    private static final String WORD = "[A-Za-z_-][A-Za-z0-9_-]*+|\"(?:[^\"\\\\]|\\\\.)*+\"|'(?:[^'\\\\]|\\\\.)*+'";
    private static final Pattern SEGMENT = Pattern.compile("\\s*+(" + WORD + ")\\s*+(?:\\[\\s*+(" + WORD
            + ")\\s*+:\\s*+(\\*|[0-9]{1,18}|" + WORD + ")\\s*+]\\s*+)?(\\.|\\z)");

    public sealed interface Step {
        record Key(String name) implements Step {}

        /** The items of a list whose {@code field} has this value, a string or a number. Null stands for all. */
        record Item(String field, @Nullable Object value) implements Step {}
    }

    /** What is done at the end of the path. */
    public interface Visitor {
        /** The new value, or {@code self} to leave it. The element is the innermost list item on the way. */
        @Nullable
        Node visit(@Nullable Node self, @Nullable Mapping element);

        /** Whether to go on at a node that lies so many steps down. */
        default boolean enters(int depth, boolean exists) {
            return true;
        }

        default boolean createsItems() {
            return false;
        }
    }

    public static Location parse(Field<String> field) {
        String text = field.value();
        List<Step> steps = new ArrayList<>();
        Matcher segment = SEGMENT.matcher(text);
        int from = 0;
        do {
            if (text.length() > LONGEST || !segment.region(from, text.length()).lookingAt()) {
                throw new BadInputException(
                        field.at(),
                        field.name() + " is not a path from character " + (from + 1)
                                + " on; write it like spec.containers[name: *].image, and quote a key that has dots or slashes");
            }
            steps.add(new Step.Key(unquoted(segment.group(1))));
            String value = segment.group(3);
            if (value != null) {
                steps.add(new Step.Item(
                        unquoted(segment.group(2)),
                        value.equals("*")
                                ? null
                                : Character.isDigit(value.charAt(0)) ? (Object) Long.valueOf(value) : unquoted(value)));
            }
            from = segment.end();
        } while (segment.group(4).equals("."));
        Limits.checkDepth(steps.size(), field.at());
        return new Location(steps);
    }

    public Step last() {
        return steps.get(steps.size() - 1);
    }

    public boolean startsWith(String key) {
        return steps.get(0).equals(new Step.Key(key));
    }

    /** Whether it ends at the very field by which its list item was chosen. */
    public boolean endsAtListKey() {
        return steps.size() > 1
                && steps.get(steps.size() - 2) instanceof Step.Item item
                && last().equals(new Step.Key(item.field()));
    }

    /** What is missing on the way is made, but kept only if the visitor writes a value. */
    public Mapping rewrite(Mapping object, Visitor visitor) {
        return (Mapping) Objects.requireNonNull(walk(object, 0, null, visitor));
    }

    private @Nullable Node walk(@Nullable Node node, int depth, @Nullable Mapping element, Visitor visitor) {
        if (!visitor.enters(depth, node != null)) {
            return node;
        } else if (depth == steps.size()) {
            return visitor.visit(node, element);
        } else if (steps.get(depth) instanceof Step.Item item) {
            return walkItems(node, item, depth, visitor);
        }
        String name = ((Step.Key) steps.get(depth)).name();
        Mapping mapping = as(Mapping.class, node, Mapping.EMPTY, "a mapping");
        Node changed = walk(mapping.get(name), depth + 1, element, visitor);
        return changed == mapping.get(name) ? node : mapping.with(name, changed);
    }

    private @Nullable Node walkItems(@Nullable Node node, Step.Item step, int depth, Visitor visitor) {
        Node.Sequence list = as(Node.Sequence.class, node, new Node.Sequence(List.of(), null), "a list");
        List<Node> items = new ArrayList<>(list.items());
        boolean found = false;
        boolean changed = false;
        for (int i = 0; i < items.size(); i++) {
            if (items.get(i) instanceof Mapping item
                    && (step.value() == null || step.value().equals(Nodes.scalar(item.get(step.field()))))) {
                found = true;
                items.set(i, Objects.requireNonNull(walk(item, depth + 1, item, visitor)));
                changed |= items.get(i) != item;
            }
        }
        if (!found && step.value() != null && visitor.createsItems()) {
            Node made = walk(null, depth + 1, null, visitor);
            changed = made instanceof Mapping item && items.add(item.with(step.field(), Nodes.of(step.value())));
        }
        return changed ? new Node.Sequence(items, list.at()) : node;
    }

    private static <T extends Node> T as(Class<T> type, @Nullable Node node, T ifUnset, String wanted) {
        if (node != null && !type.isInstance(node)) {
            throw new BadInputException(
                    node.at(), "its location expects " + wanted + " where the object has " + node.typeName());
        }
        return node == null ? ifUnset : type.cast(node);
    }

    private static String unquoted(String word) {
        return word.startsWith("\"") || word.startsWith("'")
                ? word.substring(1, word.length() - 1).replaceAll("\\\\(.)", "$1")
                : word;
    }
}
