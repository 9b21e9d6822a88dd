package dev.secperm.apply;

import dev.secperm.manifest.Kind;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Resource;
import dev.secperm.rbac.Binding;
import dev.secperm.snapshot.Lookup;
import dev.secperm.snapshot.Query;
import dev.secperm.snapshot.Snapshot;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reasons other than RBAC for which a write fails, such as a missing namespace. They give no finding, but make the verdict
 * unknown.
 */
final class OtherRefusals {
    private OtherRefusals() {}

    /** Null if none is seen. */
    static @Nullable String of(Resource object, Snapshot snapshot, Catalog catalog, Map<ObjectRef, Resource> stored) {
        Query namespace = Query.one(Kind.NAMESPACE, "", object.ref().namespace());
        if (!namespace.name().isEmpty()
                && !stored.containsKey(namespace.ref())
                && snapshot.find(namespace) instanceof Lookup.Absent) {
            return "namespace " + namespace.name() + " does not exist at that point";
        } else if (!catalog.serves(object)) {
            return "the cluster does not serve this kind";
        } else if (!object.metadata().has("name") && object.annotation("argocd.argoproj.io/hook") == null) {
            return "an apply needs a name";
        }
        return object.kind() == Kind.ROLE_BINDING || object.kind() == Kind.CLUSTER_ROLE_BINDING
                ? invalid(Binding.of(object))
                : null;
    }

    private static @Nullable String invalid(Binding binding) {
        boolean clusterWide = binding.ref().namespace().isEmpty();
        if (!binding.role().kind().equals(Kind.CLUSTER_ROLE.title())
                && (clusterWide || !binding.role().kind().equals(Kind.ROLE.title()))) {
            return "its roleRef cannot have the kind \"" + binding.role().kind() + "\"";
        }
        return binding.subjects().stream()
                        .anyMatch(subject -> subject.ref().kind().equals(Kind.SERVICE_ACCOUNT.title())
                                && subject.ref().namespace().isEmpty())
                ? "a service account among its subjects has no namespace"
                : null;
    }
}
