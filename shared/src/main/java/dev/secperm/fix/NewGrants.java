package dev.secperm.fix;

import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Resource;
import dev.secperm.rbac.Permission;
import dev.secperm.rbac.RuleSets;
import dev.secperm.snapshot.Query;
import dev.secperm.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** A new role and binding for each scope, under a name that is free. */
final class NewGrants {
    private NewGrants() {}

    /** The permissions are by namespace, with an empty one for the cluster. */
    static List<Resource> of(Snapshot snapshot, ObjectRef who, String stem, Map<String, Set<Permission>> needed) {
        Mapping subject = who.kind().equals(Kind.SERVICE_ACCOUNT.title())
                ? Nodes.mapping("kind", who.kind(), "name", who.name(), "namespace", who.namespace())
                : Nodes.mapping("apiGroup", Kind.ROLE.group(), "kind", "User", "name", who.name());
        List<Resource> objects = new ArrayList<>();
        needed.forEach((namespace, permissions) -> {
            Kind role = namespace.isEmpty() ? Kind.CLUSTER_ROLE : Kind.ROLE;
            Kind binding = namespace.isEmpty() ? Kind.CLUSTER_ROLE_BINDING : Kind.ROLE_BINDING;
            String name = Stream.iterate(1, n -> n + 1)
                    .map(n -> n == 1 ? stem : stem + "-" + n)
                    .filter(free -> Stream.of(role, binding)
                            .allMatch(kind -> snapshot.find(Query.one(kind, namespace, free))
                                            .orNull()
                                    == null))
                    .findFirst()
                    .orElseThrow();
            if (!permissions.isEmpty()) {
                objects.add(Resource.of(role, namespace, name, Nodes.mapping("rules", RuleSets.compact(permissions))));
                objects.add(Resource.of(
                        binding,
                        namespace,
                        name,
                        Nodes.mapping(
                                "roleRef",
                                Nodes.mapping("apiGroup", role.group(), "kind", role.title(), "name", name),
                                "subjects",
                                List.of(subject))));
            }
        });
        return objects;
    }
}
