package dev.secperm.admission.request;

import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Resource;
import dev.secperm.rbac.User;
import org.jspecify.annotations.Nullable;

/**
 * What an API server is asked to store.
 *
 * @param user null for whoever calls the snapshot's cluster
 * @param subresource empty for the object itself
 */
public record Request(
        Resource resource,
        Operation operation,
        @Nullable Mapping oldObject,
        @Nullable User user,
        String subresource,
        boolean dryRun) {
    public enum Operation {
        CREATE,
        UPDATE
    }

    public static Request create(Resource resource, @Nullable User user) {
        return new Request(resource, Operation.CREATE, null, user, "", false);
    }

    public String kind() {
        return resource.ref().kind();
    }

    public String namespace() {
        return resource.ref().namespace();
    }

    public String group() {
        return Kind.groupOf(resource.apiVersion());
    }

    public String version() {
        return resource.apiVersion().substring(resource.apiVersion().indexOf('/') + 1);
    }

    public boolean createsPod() {
        return resource.kind() == Kind.POD && operation == Operation.CREATE;
    }
}
