package dev.secperm.fix;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Difference;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import dev.secperm.workload.Confidential;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The JSON patch that takes a fix back. It tests all that it relies on, so that it fails as a whole once the object has moved on. */
public final class Undo {
    private static final List<String> ITEM_KEYS = List.of("mountPath", "name", "image");

    private Undo() {}

    /**
     * Null if the patch would have to quote a credential.
     *
     * @param stored the object as the server stored it after the fix, with its defaults
     */
    public static @Nullable Node patch(Mapping before, Mapping after, Mapping stored) {
        if (Lists.any(Difference.between(before, after), Confidential::disclosedBy)) {
            return null;
        }
        List<Node> steps = new ArrayList<>();
        Mapping state = stored;
        for (Difference step : Difference.between(after, before)) {
            for (Pointer path : reliedOn(step, state)) {
                steps.add(Nodes.mapping("op", "test", "path", path, "value", Nodes.of(path.in(state))));
            }
            steps.addAll(((Node.Sequence) Difference.patch(List.of(step))).items());
            state = Difference.apply(List.of(step), state);
        }
        return Nodes.of(steps);
    }

    /**
     * The paths that the patch tests: what identifies each list item on the way, and then the value itself. For an item
     * that is put back, its neighbour is tested instead.
     */
    private static Set<Pointer> reliedOn(Difference step, Mapping state) {
        Set<Pointer> paths = new LinkedHashSet<>();
        for (int depth = 1; depth < step.path().steps().size(); depth++) {
            Pointer above = new Pointer(step.path().steps().subList(0, depth));
            if (above.parent().in(state) instanceof Node.Sequence) {
                paths.add(identifying(above, state));
            }
        }
        if (step.previous() == null && step.path().parent().in(state) instanceof Node.Sequence list) {
            if (!list.items().isEmpty()) {
                paths.add(identifying(
                        step.path()
                                .parent()
                                .child(Math.min(
                                        Integer.parseInt(step.path().last()),
                                        list.items().size() - 1)),
                        state));
            }
        } else {
            paths.add(step.path());
        }
        return paths;
    }

    private static Pointer identifying(Pointer item, Mapping state) {
        return ITEM_KEYS.stream()
                .map(item::child)
                .filter(key -> key.in(state) != null)
                .findFirst()
                .orElse(item);
    }
}
