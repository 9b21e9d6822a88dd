package dev.secperm.rbac;

import dev.secperm.evidence.Truth;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.snapshot.Snapshot;
import org.jspecify.annotations.Nullable;

/**
 * A request that an API server refused, as its client reported it.
 *
 * @param user empty where the message does not say
 * @param namespace empty at cluster scope; null where it is the account's own, or the message does not say
 * @param where the text that it was read from, as in "its log"
 */
public record RefusedRequest(
        String user, Permission permission, @Nullable String namespace, Type type, String where) {
    public enum Type {
        /** The authorizer refused it. */
        PLAIN,
        /** It made a role or binding that grants the permission, without holding that. */
        ESCALATION,
        /** It created the permission's resource with an owner whose finalizers it may not update. */
        OWNER,
        /** Nobody has made it yet. The user has asked about it. */
        ASKED
    }

    /** Whether this account may have made it. */
    public boolean mayBeBy(ObjectRef account) {
        return user.isEmpty() || account.equals(User.accountNamed(user));
    }

    /** A request that the user typed, with its resource under the name that a role needs. A guessed group would grant nothing. */
    public RefusedRequest resolvedIn(Snapshot snapshot) {
        if (type != Type.ASKED) {
            return this;
        }
        Permission named = ApiResources.resolve(permission, snapshot);
        String unlisted = ApiResources.unlisted(named);
        if (unlisted != null && named.group().isEmpty()) {
            throw new BadInputException(
                    null,
                    "no resource is known as \"" + unlisted
                            + "\"; give its plural and its API group, as in widgets.example.com");
        }
        return new RefusedRequest(user, named, namespace, type, where);
    }

    public String scopeFor(ObjectRef account, Snapshot snapshot) {
        return namespace != null
                ? namespace
                : ApiResources.clusterScoped(permission, snapshot) == Truth.YES ? "" : account.namespace();
    }
}
