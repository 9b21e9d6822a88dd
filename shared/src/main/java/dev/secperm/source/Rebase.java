package dev.secperm.source;

import dev.secperm.manifest.Difference;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes a change, which was worked out on one tree, on another that is like it. Items of lists are found by name. */
public final class Rebase {
    private Rebase() {}

    public static Node onto(@Nullable Node target, @Nullable Node before, Node after) {
        if (target != null && before == after) {
            return target;
        } else if (target instanceof Mapping into && before instanceof Mapping old && after instanceof Mapping now) {
            return fields(into, old, now);
        } else if (target instanceof Node.Sequence into
                && before instanceof Node.Sequence old
                && after instanceof Node.Sequence now) {
            return new Node.Sequence(items(into.items(), old.items(), now.items()), into.at());
        }
        return target != null && Nodes.same(before, after) ? target : after;
    }

    /** The names of the fields in which two mappings differ. */
    public static List<String> changedFields(Mapping before, Mapping after) {
        return Stream.concat(after.fields().keySet().stream(), before.fields().keySet().stream())
                .distinct()
                .filter(name -> !Nodes.same(before.get(name), after.get(name)))
                .toList();
    }

    private static Mapping fields(Mapping target, Mapping before, Mapping after) {
        Mapping result = target;
        for (String name : changedFields(before, after)) {
            Node value = after.get(name);
            result = result.with(name, value == null ? null : onto(target.get(name), before.get(name), value));
        }
        return result;
    }

    private static List<Node> items(List<Node> target, List<Node> before, List<Node> after) {
        int[] origins = Difference.align(before, after);
        List<@Nullable Node> kept = new ArrayList<>(target);
        for (int i = 0; i < before.size(); i++) {
            int place = find(target, before, i);
            int origin = i;
            OptionalInt now = IntStream.range(0, origins.length)
                    .filter(n -> origins[n] == origin)
                    .findFirst();
            if (place >= 0) {
                kept.set(
                        place,
                        now.isEmpty() ? null : onto(target.get(place), before.get(i), after.get(now.getAsInt())));
            }
        }
        List<Node> result = new ArrayList<>();
        kept.stream().filter(Objects::nonNull).forEach(result::add);
        int leading = 0;
        for (int i = 0; i < origins.length; i++) {
            if (origins[i] < 0) {
                result.add(i == leading && !before.isEmpty() ? leading++ : result.size(), after.get(i));
            }
        }
        return result;
    }

    /** Where the target has an item of another list; -1 if it lacks it. */
    public static int find(List<Node> target, List<Node> items, int index) {
        Node item = items.get(index);
        String name = Difference.name(item);
        IntPredicate fits = i -> name.isEmpty()
                ? Nodes.same(target.get(i), item)
                : Difference.name(target.get(i)).equals(name);
        return index < target.size() && fits.test(index)
                ? index
                : IntStream.range(0, target.size())
                        .filter(fits)
                        .findFirst()
                        .orElse(target.size() == items.size() ? index : -1);
    }
}
