package dev.secperm.rbac;

import dev.secperm.evidence.Lists;
import dev.secperm.knowledge.Table;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Resource;
import dev.secperm.snapshot.KubernetesVersion;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The roles and bindings that every cluster starts with, and that a snapshot seldom holds. */
public final class DefaultRoles {
    public static final DefaultRoles KUBERNETES =
            new DefaultRoles(Table.objects(DefaultRoles.class, "default-roles.yaml"));

    private static final int GAINS_IN = 35;

    private final Map<ObjectRef, Resource> objects = new LinkedHashMap<>();
    private final Map<ObjectRef, Resource> later = new LinkedHashMap<>();

    private DefaultRoles(List<Resource> all) {
        all.forEach(object -> objects.put(object.ref(), object));
        later.putAll(objects);
        for (Resource gain : Table.objects(DefaultRoles.class, "roles-from-1.35.yaml")) {
            later.computeIfPresent(
                    gain.ref(),
                    (ref, role) -> role.withBody(role.body()
                            .with(
                                    "rules",
                                    Nodes.of(Lists.join(
                                            role.body().list("rules"),
                                            gain.body().list("rules"))))));
        }
    }

    /** With those that a distribution adds. */
    public DefaultRoles plus(List<Resource> more) {
        return new DefaultRoles(Lists.join(List.copyOf(objects.values()), more));
    }

    @Nullable
    Resource find(ObjectRef ref, KubernetesVersion version) {
        return (version.atLeast(GAINS_IN) ? later : objects).get(ref);
    }

    Stream<Resource> of(Kind kind, KubernetesVersion version) {
        return (version.atLeast(GAINS_IN) ? later : objects).values().stream().filter(object -> object.kind() == kind);
    }
}
