package dev.secperm.source;

import dev.secperm.manifest.Position;
import dev.secperm.manifest.Resource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds the objects of one rendering in another, where their names may be random or marked. */
public final class Counterparts {
    private Counterparts() {}

    /** For each object, at its index, the other rendering's; null where that has none. */
    public static List<@Nullable Resource> of(List<Resource> objects, List<Resource> others) {
        List<@Nullable Resource> found = new ArrayList<>(Collections.nCopies(objects.size(), null));
        Set<Resource> taken = Collections.newSetFromMap(new IdentityHashMap<>());
        List<Function<Resource, Object>> keys = List.of(
                Resource::ref,
                object -> List.of(object.ref().kind(), template(object)),
                object -> object.ref().kind());
        for (Function<Resource, Object> key : keys) {
            Map<Object, Deque<Resource>> free = others.stream()
                    .filter(other -> !taken.contains(other))
                    .collect(Collectors.groupingBy(key, Collectors.toCollection(ArrayDeque::new)));
            for (int i = 0; i < objects.size(); i++) {
                Deque<Resource> fitting = found.get(i) == null ? free.get(key.apply(objects.get(i))) : null;
                if (fitting != null && !fitting.isEmpty()) {
                    taken.add(fitting.getFirst());
                    found.set(i, fitting.removeFirst());
                }
            }
        }
        return found;
    }

    private static String template(Resource object) {
        return object.body().at() instanceof Position at ? String.valueOf(at.template()) : "";
    }
}
