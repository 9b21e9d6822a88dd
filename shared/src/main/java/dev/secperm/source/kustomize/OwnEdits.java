package dev.secperm.source.kustomize;

import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import dev.secperm.source.Draft;
import dev.secperm.source.Rebase;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Makes as much of some changes as it can in the parts that belong to the overlay. */
final class OwnEdits {
    private final Predicate<Part> own;
    private final Map<Part, Node> edited = new IdentityHashMap<>();
    private final List<Part> order = new ArrayList<>();

    OwnEdits(Predicate<Part> own) {
        this.own = own;
    }

    /**
     * Records the edits that the overlay's own parts can take. Returns the wanted value without those, for a new patch
     * to make.
     */
    @Nullable
    Node make(Contributions parts, Pointer path, @Nullable Node is, @Nullable Node wanted) {
        if (Nodes.same(is, wanted)) {
            return is;
        } else if (is instanceof Mapping old && wanted instanceof Mapping now) {
            Mapping left = now;
            for (String name : Rebase.changedFields(old, now)) {
                left = left.with(name, make(parts, path.child(name), old.get(name), now.get(name)));
            }
            return left;
        } else if (is instanceof Node.Sequence old
                && wanted instanceof Node.Sequence now
                && old.items().size() == now.items().size()) {
            return Nodes.mapParts(
                    now,
                    (index, item) -> Objects.requireNonNull(
                            make(parts, path.child(index), Pointer.of(index).in(old), item)));
        }
        return makeWhole(parts, path, is, wanted);
    }

    private @Nullable Node makeWhole(Contributions parts, Pointer path, @Nullable Node is, @Nullable Node wanted) {
        Contributions.Spot spot = is == null || (is instanceof Node.Sequence && wanted != null)
                ? roomAt(parts.at(is == null ? path.parent() : path))
                : holderAt(parts.at(path));
        if (spot == null || (wanted == null && spot.wholeOperation())) {
            return wanted;
        }
        set(
                spot.part(),
                is == null ? spot.path().child(path.last()) : spot.path(),
                wanted == null || is == null ? wanted : Rebase.onto(spot.value(), is, wanted));
        return is;
    }

    List<Draft> write(Draft draft) {
        List<Draft> ways = List.of(draft);
        for (Part part : order) {
            Node tree = Objects.requireNonNull(edited.get(part));
            ways = ways.stream()
                    .flatMap(way -> part.document().edit(tree, way).stream())
                    .toList();
        }
        return ways;
    }

    private void set(Part part, Pointer path, @Nullable Node value) {
        if (!edited.containsKey(part)) {
            order.add(part);
        }
        edited.put(part, path.setIn(edited.getOrDefault(part, part.document().tree()), value));
    }

    /** Only the last part that sets a value decides it. */
    private Contributions.@Nullable Spot holderAt(List<Contributions.Spot> spots) {
        return !spots.isEmpty() && own.test(spots.get(spots.size() - 1).part()) ? spots.get(spots.size() - 1) : null;
    }

    /** Something new goes into the object itself if that is the overlay's, and else into the last of its patches. */
    private Contributions.@Nullable Spot roomAt(List<Contributions.Spot> spots) {
        return spots.stream()
                .filter(spot -> own.test(spot.part()))
                .reduce((first, later) -> first.part().patch() ? later : first)
                .orElse(null);
    }
}
