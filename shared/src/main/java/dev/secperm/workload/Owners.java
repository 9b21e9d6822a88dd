package dev.secperm.workload;

import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Resource;
import dev.secperm.snapshot.Query;
import dev.secperm.snapshot.Snapshot;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Finds the workloads that a change must be made in for it to last. */
public final class Owners {
    private static final int LONGEST_CHAIN = 3;

    private Owners() {}

    /** Each object's topmost owner that runs pods and can be read, once. */
    public static List<Resource> of(List<Resource> objects, Snapshot snapshot) {
        Map<ObjectRef, Resource> owners = new LinkedHashMap<>();
        for (Resource object : objects) {
            Resource top = of(object, snapshot);
            owners.putIfAbsent(top.ref(), top);
        }
        return List.copyOf(owners.values());
    }

    public static Resource of(Resource object, Snapshot snapshot) {
        Resource top = object;
        for (int step = 0; step < LONGEST_CHAIN; step++) {
            ObjectRef controller = top.controller();
            Query query = controller == null ? null : Query.of(controller);
            top = Objects.requireNonNullElse(
                    query == null || !query.kind().runsPods()
                            ? null
                            : snapshot.find(query).orNull(),
                    top);
        }
        return top;
    }
}
