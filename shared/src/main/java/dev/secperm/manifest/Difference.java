package dev.secperm.manifest;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One step from a tree to another. In their order, the steps are a JSON patch. */
public record Difference(
        Pointer path, @Nullable Node previous, @Nullable Node value) {
    /** Lists of containers, volumes and mounts are matched by name, so that an inserted item shifts no other. */
    public static List<Difference> between(Node before, Node after) {
        List<Difference> steps = new ArrayList<>();
        compare(Pointer.ROOT, before, after, steps);
        return steps;
    }

    public static Node patch(List<Difference> steps) {
        return Nodes.of(steps.stream()
                .map(step -> Nodes.mapping("op", step.op(), "path", step.path, "value", step.value))
                .toList());
    }

    /** The tree after these steps. */
    public static Mapping apply(List<Difference> steps, Mapping tree) {
        Mapping result = tree;
        for (Difference step : steps) {
            if (step.previous == null
                    && step.value != null
                    && step.path.parent().in(result) instanceof Node.Sequence list) {
                List<Node> items = new ArrayList<>(list.items());
                items.add(Math.min(Integer.parseInt(step.path.last()), items.size()), step.value);
                result = step.path.parent().set(result, new Node.Sequence(items, list.at()));
            } else {
                result = step.path.set(result, step.value);
            }
        }
        return result;
    }

    public String op() {
        return value == null ? "remove" : previous == null ? "add" : "replace";
    }

    /** The step, with an added or removed tree taken apart into its scalars. */
    public Stream<Difference> leaves() {
        Node whole = value == null ? previous : previous == null ? value : null;
        Stream<String> steps;
        if (whole instanceof Mapping mapping) {
            steps = mapping.fields().keySet().stream().filter(mapping::has);
        } else if (whole instanceof Node.Sequence list) {
            steps = IntStream.range(0, list.items().size()).mapToObj(Integer::toString);
        } else {
            return Stream.of(this);
        }
        List<Difference> parts = steps.map(step -> {
                    Node part = Pointer.of(step).in(Objects.requireNonNull(whole));
                    return new Difference(path.child(step), value == null ? part : null, value == null ? null : part);
                })
                .toList();
        return parts.isEmpty() ? Stream.of(this) : parts.stream().flatMap(Difference::leaves);
    }

    /** For each item of {@code after}, its index in {@code before}, or -1 if it is new. The indexes rise. */
    public static int[] align(List<Node> before, List<Node> after) {
        int[] origins = new int[after.size()];
        Map<String, Integer> byName = names(before);
        if (byName.size() == before.size() && names(after).size() == after.size() && before.size() != after.size()) {
            int last = -1;
            for (int i = 0; i < origins.length; i++) {
                int origin = byName.getOrDefault(name(after.get(i)), -1);
                origins[i] = origin > last ? origin : -1;
                last = Math.max(last, origin);
            }
            return origins;
        }
        int shared = Math.min(before.size(), after.size());
        int tail = 0;
        while (before.size() != after.size()
                && tail < shared
                && Nodes.same(before.get(before.size() - 1 - tail), after.get(after.size() - 1 - tail))) {
            tail++;
        }
        for (int i = 0; i < origins.length; i++) {
            origins[i] = i >= after.size() - tail ? i + before.size() - after.size() : i < shared - tail ? i : -1;
        }
        return origins;
    }

    private static void compare(Pointer path, @Nullable Node before, @Nullable Node after, List<Difference> steps) {
        if (before != after && before instanceof Mapping old && after instanceof Mapping now) {
            compareFields(path, old, now, steps);
        } else if (before != after && before instanceof Node.Sequence old && after instanceof Node.Sequence now) {
            int[] origins = align(old.items(), now.items());
            Set<Integer> kept = Arrays.stream(origins).boxed().collect(Collectors.toSet());
            for (int i = old.items().size() - 1; i >= 0; i--) {
                if (!kept.contains(i)) {
                    steps.add(new Difference(path.child(i), old.items().get(i), null));
                }
            }
            for (int i = 0; i < origins.length; i++) {
                compare(
                        path.child(i),
                        origins[i] < 0 ? null : old.items().get(origins[i]),
                        now.items().get(i),
                        steps);
            }
        } else if (!Nodes.same(before, after)) {
            steps.add(new Difference(path, before, after));
        }
    }

    private static void compareFields(Pointer path, Mapping old, Mapping now, List<Difference> steps) {
        old.fields().forEach((name, value) -> {
            if (!(value instanceof Node.Null) && !now.has(name)) {
                steps.add(new Difference(path.child(name), value, null));
            }
        });
        now.fields().forEach((name, value) -> {
            if (!(value instanceof Node.Null) && old.get(name) != value) {
                compare(path.child(name), old.get(name), value, steps);
            }
        });
    }

    private static Map<String, Integer> names(List<Node> items) {
        Map<String, Integer> indexes = new HashMap<>();
        for (int i = 0; i < items.size(); i++) {
            if (!name(items.get(i)).isEmpty()) {
                indexes.put(name(items.get(i)), i);
            }
        }
        return indexes;
    }

    /** What tells an item from the others of its list; empty if nothing does. */
    public static String name(Node item) {
        return item instanceof Mapping named
                        && named.get(named.has("mountPath") ? "mountPath" : "name") instanceof Node.Text name
                ? name.value()
                : "";
    }
}
