package dev.secperm.rbac;

import dev.secperm.manifest.Kind;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Resource;
import java.util.List;

/**
 * Why RBAC refuses one request of one user.
 *
 * @param scope the request's namespace; empty at cluster scope
 */
public record Forbidden(ObjectRef who, RefusedRequest request, Permission needed, String scope, Reason reason) {
    public sealed interface Reason {
        record AllowedNow(Grant grant) implements Reason {}

        /** A rule would allow it, but lists names, and the request has another or none. */
        record OnlyByName(Grant grant, PolicyRule rule) implements Reason {}

        /** A RoleBinding allows it, but not where it was asked. */
        record OtherScope(Grant grant) implements Reason {}

        record OtherAccount(ObjectRef account, Grant grant) implements Reason {}

        /** A slip in a binding or a role, without which it would be allowed. */
        record Slip(Resource object, Flaw flaw) implements Reason {}

        record VerbMissing(Grant grant, int rule) implements Reason {}

        /** The misses are sentences about what comes nearest. */
        record NoRule(List<Grant> own, List<String> misses) implements Reason {}

        /** The message does not name the owner, and the roles do not suggest one. */
        record OwnerUnknown() implements Reason {}

        /** Its bindings were not given, or may not be read. */
        record NotSeen() implements Reason {}
    }

    public User user() {
        return userOf(who);
    }

    public static User userOf(ObjectRef who) {
        return User.authenticated(
                who.kind().equals(Kind.SERVICE_ACCOUNT.title())
                        ? User.account(who.namespace(), who.name()).name()
                        : who.name(),
                List.of());
    }

    public boolean stale() {
        return reason instanceof Reason.AllowedNow;
    }

    /** As in "list pods in namespace shop". */
    public String what() {
        return needed + (needed.url() ? "" : scope.isEmpty() ? " at cluster scope" : " in namespace " + scope);
    }
}
