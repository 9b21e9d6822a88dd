package dev.secperm.apply;

import dev.secperm.rbac.Permission;
import java.util.List;

/**
 * Why the API server refuses one write.
 *
 * @param seen the server's message, as the user will have seen it
 * @param missing the permissions that would lift it, in the namespace of the object
 */
public record Obstacle(Type type, String seen, String cause, List<Permission> missing) {
    public enum Type {
        VERB_MISSING,
        ESCALATION_REFUSED,
        ROLE_NOT_FOUND,
        ROLE_REF_IMMUTABLE
    }
}
