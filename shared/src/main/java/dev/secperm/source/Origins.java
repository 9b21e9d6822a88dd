package dev.secperm.source;

import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Position;
import dev.secperm.manifest.Provenance;
import org.jspecify.annotations.Nullable;

/** Ties rendered values to the places where people wrote them. */
public final class Origins {
    private Origins() {}

    /**
     * A number keeps the spelling that its author wrote. 0620 and 400 are both rendered as 400, but only 400 is a
     * mistake.
     */
    public static Node tie(Node rendered, Node written) {
        Position origin = Provenance.positionOf(written.at());
        Node spelled = written instanceof Node.Int && Nodes.same(rendered, written) ? written : rendered;
        return origin != null && rendered.at() instanceof Position at
                ? Nodes.placed(spelled, at.from(origin))
                : rendered;
    }

    /** Ties a tree, and each of its parts that the written one has too. */
    public static Node tieAll(Node rendered, @Nullable Node written) {
        if (rendered instanceof Mapping && written instanceof Mapping fields) {
            return tie(Nodes.mapParts(rendered, (name, part) -> tieAll(part, fields.get(name))), written);
        } else if (rendered instanceof Node.Sequence list && written instanceof Node.Sequence items) {
            return tie(
                    Nodes.mapParts(rendered, (index, item) -> {
                        int place = Rebase.find(items.items(), list.items(), Integer.parseInt(index));
                        return place < 0 ? item : tieAll(item, items.items().get(place));
                    }),
                    written);
        }
        return written != null && Nodes.same(rendered, written) ? tie(rendered, written) : rendered;
    }
}
