package dev.secperm.rbac;

import static java.util.Objects.requireNonNullElse;

import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Resource;
import dev.secperm.snapshot.Query;
import dev.secperm.snapshot.Snapshot;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The maker of a request. */
public record User(String name, List<String> groups) {
    public static final String AUTHENTICATED = "system:authenticated";
    public static final String ACCOUNTS = "system:serviceaccounts";
    /** Stands in where nobody is named: a user with no rights of their own. */
    public static final User ANYONE = new User("", List.of(AUTHENTICATED));

    private static final String ACCOUNT_PREFIX = "system:serviceaccount:";

    /** With the groups that authentication would add. */
    public static User authenticated(String name, List<String> groups) {
        Set<String> all = new LinkedHashSet<>(groups);
        ObjectRef account = accountNamed(name);
        if (account != null) {
            all.addAll(account(account.namespace(), account.name()).groups);
        }
        if (!all.contains("system:unauthenticated")) {
            all.add(name.equals("system:anonymous") ? "system:unauthenticated" : AUTHENTICATED);
        }
        return new User(name, List.copyOf(all));
    }

    /** A service account as SCC and PSP admission see it, which is without {@code system:authenticated}. */
    public static User account(String namespace, String name) {
        return new User(ACCOUNT_PREFIX + namespace + ":" + name, List.of(ACCOUNTS, ACCOUNTS + ":" + namespace));
    }

    /** Whoever is calling the snapshot's cluster; {@link #ANYONE} if there is no telling. */
    public static User caller(Snapshot snapshot) {
        Resource review = snapshot.find(Query.one(Kind.CALLER, "", "self")).orNull();
        return review == null ? ANYONE : of(review.status().mapping("userInfo"));
    }

    /** The {@code userInfo} of a request, as policies read it. */
    public Mapping userInfo() {
        return Nodes.mapping("username", name, "groups", groups);
    }

    public static User of(Mapping userInfo) {
        return new User(userInfo.text("username", ""), userInfo.texts("groups"));
    }

    /** The service account that a user name stands for; null for any other name. */
    public static @Nullable ObjectRef accountNamed(String name) {
        String[] parts = name.split(":", -1);
        return name.startsWith(ACCOUNT_PREFIX) && parts.length == 4
                ? new ObjectRef(Kind.SERVICE_ACCOUNT.title(), parts[2], parts[3])
                : null;
    }

    /** The service account or, for any other name, the user. */
    public static ObjectRef subjectNamed(String name) {
        return requireNonNullElse(accountNamed(name), new ObjectRef("User", "", name));
    }

    public boolean superuser() {
        return groups.contains("system:masters");
    }
}
