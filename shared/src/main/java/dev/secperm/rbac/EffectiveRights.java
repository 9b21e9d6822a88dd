package dev.secperm.rbac;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.snapshot.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Everything that reaches one user in one namespace.
 *
 * @param elsewhere what it is known to have in other namespaces
 * @param withheld the lists of bindings, and the roles, that could not be read
 */
public record EffectiveRights(
        ObjectRef who, User user, String namespace, List<Grant> grants, List<Grant> elsewhere, List<Query> withheld) {
    public static EffectiveRights ofAccount(Rbac rbac, ObjectRef account) {
        return of(
                rbac,
                account,
                User.authenticated(
                        User.account(account.namespace(), account.name()).name(), List.of()),
                account.namespace());
    }

    public static EffectiveRights of(Rbac rbac, ObjectRef who, User user, String namespace) {
        List<Grant> grants = rbac.grants(user, namespace);
        Stream<Query> roles = grants.stream()
                .map(grant -> grant.binding().role())
                .filter(rbac::withheld)
                .map(Query::of)
                .filter(Objects::nonNull);
        return new EffectiveRights(
                who,
                user,
                namespace,
                grants,
                rbac.grantsElsewhere(user, namespace),
                Stream.concat(rbac.withheld(namespace).stream(), roles)
                        .distinct()
                        .toList());
    }

    /** Whether every account in the cluster has this grant. */
    public static boolean universal(Grant grant) {
        return grant.binding().ref().namespace().isEmpty()
                && grant.subject().group()
                && List.of(User.AUTHENTICATED, User.ACCOUNTS)
                        .contains(grant.subject().principal());
    }

    /** The SCCs and PSPs that a grant makes usable, such as {@code SCC anyuid}. */
    public static List<String> policies(Grant grant) {
        List<String> usable = new ArrayList<>();
        for (PolicyRule rule : Objects.requireNonNullElse(grant.rules(), List.<PolicyRule>of())) {
            for (Kind kind : List.of(Kind.SCC, Kind.PSP)) {
                // A rule for everything is on every cluster, also where there are no such policies.
                boolean named = rule.resources().contains(kind.plural());
                (rule.names().isEmpty() ? List.of("") : rule.names())
                        .stream()
                                .filter(name -> named && Lists.any(Permission.toUse(kind, name), rule::allows))
                                .forEach(name -> usable.add(
                                        name.isEmpty()
                                                ? "every " + kind.title()
                                                : new ObjectRef(kind.title(), "", name).display()));
            }
        }
        return usable;
    }
}
