package dev.secperm.rbac;

import dev.secperm.evidence.Lists;
import dev.secperm.knowledge.Table;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Resource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The roles and bindings that every cluster starts with, and that a snapshot seldom holds. */
public final class DefaultRoles {
    public static final DefaultRoles KUBERNETES =
            new DefaultRoles(Table.objects(DefaultRoles.class, "default-roles.yaml"));

    private final Map<ObjectRef, Resource> objects = new LinkedHashMap<>();

    private DefaultRoles(List<Resource> all) {
        all.forEach(object -> objects.put(object.ref(), object));
    }

    /** With those that a distribution adds. */
    public DefaultRoles plus(List<Resource> more) {
        return new DefaultRoles(Lists.join(List.copyOf(objects.values()), more));
    }

    @Nullable
    Resource find(ObjectRef ref) {
        return objects.get(ref);
    }

    Stream<Resource> of(Kind kind) {
        return objects.values().stream().filter(object -> object.kind() == kind);
    }
}
