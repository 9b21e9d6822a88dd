package dev.secperm.source.kustomize;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Difference;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Position;
import dev.secperm.source.Origins;
import dev.secperm.source.Rebase;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which parts hold each value of one built object. */
final class Contributions {
    /** A value in a part. */
    record Spot(Part part, Pointer path, Node value) {
        /** Whether it is all that an operation of a JSON patch sets, and so cannot just be left out. */
        boolean wholeOperation() {
            return part.document().tree() instanceof Node.Sequence
                    && path.steps().size() == 2;
        }
    }

    /**
     * A part's place in the walk. For a JSON patch, {@code ahead} holds the steps of the operation's path that are not
     * yet walked.
     */
    private record Cursor(Spot spot, List<String> ahead) {}

    private final Map<Pointer, List<Spot>> spots = new HashMap<>();
    private final List<Part> parts;
    private final Inputs inputs;
    private final Mapping tied;

    Contributions(Mapping built, List<Part> parts, Inputs inputs) {
        this.parts = parts;
        this.inputs = inputs;
        Node walked = walk(
                built,
                Pointer.ROOT,
                parts.stream().flatMap(Contributions::cursors).toList());
        Node base = base();
        this.tied = (Mapping) (base == null ? walked : Origins.tie(walked, base));
    }

    /** The object, with each value tied to the last part that has it. */
    Mapping tied() {
        return tied;
    }

    /** In the order in which they are applied. */
    List<Spot> at(Pointer path) {
        return spots.getOrDefault(path, List.of());
    }

    /** The object as it is first written; null if no file has it. */
    @Nullable
    Node base() {
        return parts.stream()
                .filter(part -> !part.patch())
                .map(part -> part.document().tree())
                .findFirst()
                .orElse(null);
    }

    private static Stream<Cursor> cursors(Part part) {
        Node tree = part.document().tree();
        if (!(tree instanceof Node.Sequence operations)) {
            return Stream.of(new Cursor(new Spot(part, Pointer.ROOT, tree), List.of()));
        }
        return IntStream.range(0, operations.items().size()).boxed().flatMap(i -> {
            Node operation = operations.items().get(i);
            Node value = Pointer.of("value").in(operation);
            return value == null || Pointer.of("op").textIn(operation).equals("test")
                    ? Stream.of()
                    : Stream.of(new Cursor(
                            new Spot(part, Pointer.ROOT.child(i).child("value"), value),
                            Pointer.parse(Pointer.of("path").textIn(operation)).steps()));
        });
    }

    private Node walk(Node built, Pointer path, List<Cursor> cursors) {
        List<Spot> here = Lists.map(Lists.filter(cursors, cursor -> cursor.ahead.isEmpty()), Cursor::spot);
        List<Spot> same = Nodes.isScalar(built) ? Lists.filter(here, spot -> Nodes.same(spot.value, built)) : here;
        // A name or an image that a transformer has changed still starts where it is written.
        List<Spot> holders = same.isEmpty() && built instanceof Node.Text ? here : same;
        Node result = Nodes.mapParts(
                built,
                (step, part) -> walk(
                        part,
                        path.child(step),
                        cursors.stream()
                                .map(cursor -> advanced(cursor, built, step))
                                .filter(Objects::nonNull)
                                .toList()));
        if (holders.isEmpty()) {
            String file = built instanceof Node.Text text && path.steps().contains("data")
                    ? inputs.fileWith(text.value())
                    : null;
            return file == null ? result : Origins.tie(result, Nodes.placed(built, new Position(file, 1, 1)));
        }
        spots.put(path, holders);
        return Origins.tie(result, holders.get(holders.size() - 1).value);
    }

    private static @Nullable Cursor advanced(Cursor cursor, Node built, String step) {
        Spot spot = cursor.spot;
        if (!cursor.ahead.isEmpty()) {
            boolean newItem = cursor.ahead.size() == 1
                    && built instanceof Node.Sequence
                    && !Difference.name(spot.value).isEmpty();
            boolean fits = newItem
                    ? Difference.name(spot.value)
                            .equals(Difference.name(Nodes.of(Pointer.of(step).in(built))))
                    : cursor.ahead.get(0).equals(step);
            return fits ? new Cursor(spot, cursor.ahead.subList(1, cursor.ahead.size())) : null;
        }
        String own = built instanceof Node.Sequence list && spot.value instanceof Node.Sequence items
                ? Integer.toString(Rebase.find(items.items(), list.items(), Integer.parseInt(step)))
                : step;
        Node value = Pointer.of(own).in(spot.value);
        return value == null ? null : new Cursor(new Spot(spot.part, spot.path.child(own), value), List.of());
    }
}
