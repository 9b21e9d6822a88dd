package dev.secperm.source.helm;

import dev.secperm.evidence.Lists;
import dev.secperm.files.access.Mode;
import dev.secperm.manifest.Difference;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import dev.secperm.source.Rebase;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns a change of a rendered object into changes of values, through the keys that land where it changes. */
final class ValueSteps {
    /** In the order in which they are made, so that no step shifts the key of another. */
    enum Action {
        KEEP_DEFAULT,
        SET,
        APPEND,
        REMOVE
    }

    record Step(Action action, Pointer key, @Nullable Node value) {}

    private final Mapping values;
    private final Map<Pointer, List<Landing>> landings;
    private final int choice;

    /**
     * Several keys may land in one place. {@code choice} picks one: 0 is the best, usually the key that feeds the
     * fewest other places.
     */
    ValueSteps(Mapping values, List<Landing> all, int object, int choice) {
        Map<Pointer, Long> spread = all.stream().collect(Collectors.groupingBy(Landing::key, Collectors.counting()));
        this.values = values;
        this.choice = choice;
        this.landings = all.stream()
                .filter(landing -> landing.object() == object)
                .sorted(Comparator.comparing((Landing landing) -> landing.form() == Landing.Form.PICKED_ITEMS)
                        .thenComparing(landing -> landing.gates().size())
                        .thenComparing(landing -> spread.getOrDefault(landing.key(), 0L))
                        .thenComparing(Landing::form))
                .collect(Collectors.groupingBy(Landing::path));
    }

    static Mapping apply(List<Step> steps, Mapping values) {
        Mapping result = values;
        Comparator<Step> order = Comparator.comparing(Step::action)
                .thenComparing(step ->
                        step.action() == Action.REMOVE && step.key().last().matches("[0-9]{1,9}")
                                ? -Integer.parseInt(step.key().last())
                                : Integer.MIN_VALUE);
        for (Step step : steps.stream().distinct().sorted(order).toList()) {
            Node value = step.value();
            if (step.action() == Action.APPEND && value != null) {
                List<Node> items = step.key().in(result) instanceof Node.Sequence list ? list.items() : List.of();
                value = Nodes.of(
                        Lists.any(items, item -> Nodes.same(item, step.value())) ? items : Lists.plus(items, value));
            }
            result = step.key().set(result, value);
        }
        return result;
    }

    /** The steps that turn the rendered value at this path into the wanted one; null if no keys can do that. */
    @Nullable
    List<Step> between(Pointer path, @Nullable Node is, @Nullable Node wanted) {
        if (Nodes.same(is, wanted)) {
            return List.of();
        } else if (Nodes.isScalar(is) && Nodes.isScalar(wanted)) {
            return pick(
                    path, landing -> landing.form() == Landing.Form.SCALAR ? List.of(scalar(landing, wanted)) : null);
        } else if (is instanceof Node.Sequence || wanted instanceof Node.Sequence) {
            return items(path, itemsOf(is), itemsOf(wanted));
        }
        Mapping old = is instanceof Mapping fields ? fields : Mapping.EMPTY;
        Mapping now = wanted instanceof Mapping fields ? fields : Mapping.EMPTY;
        List<String> changed = Rebase.changedFields(old, now);
        return changed.isEmpty()
                ? null
                : all(changed.stream().map(name -> {
                    List<Step> deeper = between(path.child(name), old.get(name), now.get(name));
                    return deeper != null
                            ? deeper
                            : pick(path, landing -> field(landing, name, old.get(name), now.get(name)));
                }));
    }

    private @Nullable List<Step> field(Landing landing, String name, @Nullable Node is, @Nullable Node wanted) {
        Pointer key = landing.key().child(name);
        Mapping lost = Pointer.ROOT.mappingIn(landing.lost());
        if (landing.form() != Landing.Form.FIELDS || (wanted == null && key.in(values) == null && !lost.has(name))) {
            return null;
        }
        List<Step> steps = new ArrayList<>(gates(landing));
        lost.fields()
                .forEach((field, value) ->
                        steps.add(new Step(Action.KEEP_DEFAULT, landing.key().child(field), value)));
        steps.add(
                wanted == null
                        ? new Step(Action.REMOVE, key, null)
                        : new Step(Action.SET, key, Rebase.onto(key.in(values), is, wanted)));
        return steps;
    }

    private @Nullable List<Step> items(Pointer path, List<Node> is, List<Node> wanted) {
        int[] origins = Difference.align(is, wanted);
        Stream<@Nullable List<Step>> removed = IntStream.range(0, is.size())
                .filter(i -> IntStream.of(origins).noneMatch(origin -> origin == i))
                .mapToObj(i -> pick(path, landing -> replace(landing, is.get(i), null)));
        Stream<@Nullable List<Step>> others = IntStream.range(0, origins.length).mapToObj(i -> {
            if (origins[i] < 0) {
                return pick(path, landing -> append(landing, wanted.get(i)));
            }
            List<Step> deeper = between(path.child(origins[i]), is.get(origins[i]), wanted.get(i));
            return deeper != null ? deeper : pick(path, landing -> replace(landing, is.get(origins[i]), wanted.get(i)));
        });
        return all(Stream.concat(removed, others));
    }

    private @Nullable List<Step> append(Landing landing, Node item) {
        if (landing.form() == Landing.Form.ENTRIES) {
            return entry(landing, item, Pointer.of("value").in(item));
        } else if (landing.form() != Landing.Form.ITEMS && landing.form() != Landing.Form.PICKED_ITEMS) {
            return null;
        }
        return Lists.join(
                gates(landing),
                Lists.map(
                        Lists.plus(itemsOf(landing.lost()), item),
                        each -> new Step(Action.APPEND, landing.key(), each)));
    }

    /** Changes or removes an item that the key holds. */
    private @Nullable List<Step> replace(Landing landing, Node item, @Nullable Node wanted) {
        if (landing.form() == Landing.Form.ENTRIES) {
            return landing.key().child(Difference.name(item)).in(values) == null
                    ? null
                    : entry(
                            landing,
                            item,
                            wanted == null ? null : Pointer.of("value").in(wanted));
        }
        List<Node> held = itemsOf(landing.key().in(values));
        return IntStream.range(0, held.size())
                .filter(i -> Nodes.same(held.get(i), item))
                .mapToObj(i -> List.of(new Step(
                        wanted == null ? Action.REMOVE : Action.SET,
                        landing.key().child(i),
                        wanted)))
                .findFirst()
                .orElse(null);
    }

    private static @Nullable List<Step> entry(Landing landing, Node item, @Nullable Node value) {
        return item instanceof Mapping entry && entry.has("value")
                ? List.of(new Step(
                        value == null ? Action.REMOVE : Action.SET,
                        landing.key().child(Difference.name(entry)),
                        value))
                : null;
    }

    /** A chart that has its number in quotes may have a schema that demands them. */
    private Step scalar(Landing landing, @Nullable Node wanted) {
        Node value = wanted;
        if (landing.key().in(values) instanceof Node.Text old
                && old.value().matches("[0-9]+")
                && wanted instanceof Node.Int number) {
            value = Nodes.of(
                    landing.path().last().matches("mode|defaultMode")
                            ? Mode.octal(number.value())
                            : Nodes.display(number));
        }
        return new Step(value == null ? Action.REMOVE : Action.SET, landing.key(), value);
    }

    private @Nullable List<Step> pick(Pointer path, Function<Landing, @Nullable List<Step>> way) {
        List<List<Step>> ways = landings.getOrDefault(path, List.of()).stream()
                .map(way)
                .filter(Objects::nonNull)
                .toList();
        return ways.isEmpty() ? null : ways.get(Math.min(choice, ways.size() - 1));
    }

    private static List<Step> gates(Landing landing) {
        return Lists.map(landing.gates(), gate -> new Step(Action.SET, gate, Nodes.of(true)));
    }

    private static List<Node> itemsOf(@Nullable Node node) {
        return node instanceof Node.Sequence list ? list.items() : List.of();
    }

    /** The steps of all the parts; null if any part is null. */
    static @Nullable List<Step> all(Stream<@Nullable List<Step>> parts) {
        List<Step> steps = new ArrayList<>();
        for (Iterator<@Nullable List<Step>> each = parts.iterator(); each.hasNext(); ) {
            List<Step> part = each.next();
            if (part == null) {
                return null;
            }
            steps.addAll(part);
        }
        return steps;
    }
}
