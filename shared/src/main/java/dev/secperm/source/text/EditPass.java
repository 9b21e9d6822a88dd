package dev.secperm.source.text;

import dev.secperm.manifest.Difference;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One round of splices that bring a text nearer to the wanted trees: at most one removal per collection, or one insertion per mapping. */
final class EditPass {
    private final Layout layout;
    private final List<Splice> direct = new ArrayList<>();
    private final List<Splice> borrowed = new ArrayList<>();

    EditPass(Layout layout) {
        this.layout = layout;
    }

    /**
     * A value that comes through an alias or {@code <<} is written out last, since an edit of its anchor may already
     * correct it.
     */
    List<Splice> splices() {
        return direct.isEmpty() ? borrowed : direct;
    }

    void compare(Span span, @Nullable Node is, Node wanted) {
        if (Nodes.same(is, wanted)) {
            return;
        } else if (span.shape() == Span.Shape.MAPPING
                && is instanceof Mapping old
                && wanted instanceof Mapping now
                && !now.fields().isEmpty()) {
            compareFields(span, old, now);
        } else if (span.shape() == Span.Shape.LIST
                && is instanceof Node.Sequence old
                && wanted instanceof Node.Sequence now
                && !now.items().isEmpty()) {
            compareItems(span, old.items(), now.items());
        } else {
            (span.shape() == Span.Shape.ALIAS ? borrowed : direct).add(layout.replace(span, wanted));
        }
    }

    private void compareFields(Span span, Mapping old, Mapping now) {
        int merge = span.indexOf("<<");
        int after = 0;
        Splice structural = null;
        for (String name : Stream.concat(now.fields().keySet().stream(), old.fields().keySet().stream())
                .distinct()
                .toList()) {
            int index = span.indexOf(name);
            Node wanted = now.get(name);
            if (Nodes.same(old.get(name), wanted)) {
                after = index < 0 ? after : index + 1;
            } else if (index > merge && wanted != null) {
                compareValue(span, index, old.get(name), wanted);
                after = index + 1;
            } else if (old.has(name) && index <= merge) {
                borrowed.add(layout.insert(span, span.entries(), Nodes.of(Collections.singletonMap(name, wanted))));
            } else if (structural == null) {
                structural = wanted == null
                        ? layout.remove(span, index)
                        : layout.insert(span, Math.max(after, merge + 1), Nodes.mapping(name, wanted));
            }
        }
        Optional.ofNullable(structural).ifPresent(direct::add);
    }

    private void compareValue(Span mapping, int index, @Nullable Node is, Node wanted) {
        Span value = mapping.value(index);
        boolean empty =
                value.flow() && value.parts().isEmpty() && !Nodes.isScalar(is) && value.shape() != Span.Shape.ALIAS;
        if ((is == null || empty) && !mapping.flow()) {
            direct.add(layout.fill(mapping.first(index), mapping.value(index), wanted));
        } else {
            compare(mapping.value(index), is, wanted);
        }
    }

    private void compareItems(Span span, List<Node> old, List<Node> now) {
        int[] origins = Difference.align(old, now);
        Set<Integer> kept = Arrays.stream(origins).boxed().collect(Collectors.toSet());
        int dropped = IntStream.range(0, old.size())
                .filter(i -> !kept.contains(i))
                .findFirst()
                .orElse(-1);
        if (dropped >= 0 && old.size() > 1) {
            direct.add(layout.remove(span, dropped));
        } else if (kept.contains(-1) && dropped < 0) {
            int next = 0;
            for (int i = 0; i < origins.length; i++) {
                if (origins[i] < 0) {
                    direct.add(layout.insert(span, next, Nodes.of(List.of(now.get(i)))));
                } else {
                    next = origins[i] + 1;
                }
                // An empty list is written anew with its first item.
                if (old.isEmpty()) {
                    break;
                }
            }
        } else {
            IntStream.range(0, old.size()).forEach(i -> compare(span.value(i), old.get(i), now.get(i)));
        }
    }
}
