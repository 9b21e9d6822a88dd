package dev.secperm.rbac;

import static java.util.Objects.requireNonNullElse;

import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Truth;
import dev.secperm.manifest.Kind;
import dev.secperm.snapshot.Snapshot;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The answer to {@code --can}.
 *
 * @param clusterScoped of the resource; where it is unknown, the answer is for a namespaced one
 * @param misses for a no, the grants that come nearest, each as a sentence
 * @param server what an access review said; null if none was made
 */
public record Can(
        EffectiveRights rights,
        Permission wanted,
        Truth clusterScoped,
        List<Grant> paths,
        List<String> misses,
        @Nullable Boolean server) {
    private static final int MOST_MISSES = 5;

    public static Can of(EffectiveRights rights, Permission wanted, Snapshot snapshot) {
        Truth clusterScoped = ApiResources.clusterScoped(wanted, snapshot);
        boolean clusterWide =
                !scopeOf(wanted, clusterScoped, rights.namespace()).equals(rights.namespace());
        Map<Boolean, List<Grant>> counts = rights.grants().stream()
                .filter(grant -> grant.allows(wanted))
                .collect(Collectors.partitioningBy(grant ->
                        !clusterWide || grant.binding().ref().namespace().isEmpty()));
        List<Grant> paths = Objects.requireNonNull(counts.get(true));
        if (!paths.isEmpty()) {
            return new Can(rights, wanted, clusterScoped, paths, List.of(), null);
        }
        Stream<String> scoped = Objects.requireNonNull(counts.get(false)).stream()
                .map(grant ->
                        grant.describe() + " has it, but only a ClusterRoleBinding grants a cluster-scoped resource");
        Stream<String> elsewhere = rights.elsewhere().stream()
                .filter(grant -> grant.allows(wanted))
                .map(grant -> grant.describe() + " allows it in namespace "
                        + grant.binding().ref().namespace() + " only");
        Stream<String> nearby = rights.grants().stream()
                .filter(grant -> grant.rules() != null)
                .flatMap(grant -> RuleSets.atoms(Objects.requireNonNull(grant.rules())).stream()
                        .map(held -> miss(held, wanted))
                        .filter(Objects::nonNull)
                        .map(miss -> grant.describe() + " allows it " + miss));
        Stream<String> otherVerbs = rights.grants().stream()
                .filter(grant -> !EffectiveRights.universal(grant))
                .flatMap(grant -> requireNonNullElse(grant.rules(), List.<PolicyRule>of()).stream()
                        .filter(rule -> Refusals.lacksOnlyVerb(rule, wanted))
                        .map(rule -> grant.describe() + " allows " + String.join(", ", rule.verbs()) + ", but not "
                                + wanted.verb()));
        Stream<String> unresolved = rights.grants().stream()
                .filter(grant -> grant.rules() == null)
                .map(grant -> grant.describe() + " might allow it, but that role is not known");
        return new Can(
                rights,
                wanted,
                clusterScoped,
                paths,
                Stream.of(
                                wanted.verb().matches("[^A-Z]*")
                                        ? Stream.<String>of()
                                        : Stream.of("verbs are written in lower case"),
                                unresolved,
                                scoped,
                                elsewhere,
                                nearby,
                                otherVerbs)
                        .flatMap(misses -> misses)
                        .distinct()
                        .limit(MOST_MISSES)
                        .toList(),
                null);
    }

    /** The server's word if there is one. Null if a binding or role that could not be read may allow it. */
    public @Nullable Boolean allowed() {
        if (server != null) {
            return server;
        }
        // Every cluster has many more system roles than secperm lists.
        boolean gaps = !rights.withheld().isEmpty()
                || Lists.any(
                        rights.grants(),
                        grant -> grant.rules() == null
                                && grant.binding().role().name().startsWith("system:"));
        return (byRbac() || !gaps) ? Boolean.valueOf(byRbac()) : null;
    }

    /** What a yes does not cover; null if it covers all. */
    public @Nullable String caveat() {
        String both =
                Stream.of(scopeCaveat(), nameCaveat()).filter(Objects::nonNull).collect(Collectors.joining("; and "));
        return both.isEmpty() ? null : both;
    }

    private @Nullable String scopeCaveat() {
        boolean onlyInNamespace = !paths.isEmpty()
                && !rights.user().superuser()
                && !Lists.any(paths, grant -> grant.binding().ref().namespace().isEmpty());
        return clusterScoped == Truth.UNKNOWN && onlyInNamespace
                ? "only if the resource is namespaced, since a RoleBinding grants no other; for a custom resource, pass its CRD with --given"
                : null;
    }

    private @Nullable String nameCaveat() {
        Permission unnamed = new Permission(wanted.verb(), wanted.group(), wanted.resource(), "");
        boolean onlyByName = wanted.verb().equals("create")
                && !wanted.resource().contains("/")
                && !paths.isEmpty()
                && !Lists.any(paths, grant -> grant.allows(unnamed));
        return onlyByName
                ? "a plain create is refused, since it carries no name; only a server-side apply or a PUT names the object"
                : null;
    }

    public boolean byRbac() {
        return !paths.isEmpty() || rights.user().superuser();
    }

    /** The namespace that an access review must name. */
    public String scope() {
        return scopeOf(wanted, clusterScoped, rights.namespace());
    }

    /** A request for a Namespace counts as being in that namespace. */
    private static String scopeOf(Permission wanted, Truth clusterScoped, String namespace) {
        if (clusterScoped != Truth.YES) {
            return namespace;
        }
        return Kind.named(wanted.resource().replaceFirst("/.*", "") + "." + wanted.group()) == Kind.NAMESPACE
                ? wanted.name()
                : "";
    }

    public Can withServer(@Nullable Boolean answer) {
        return new Can(rights, wanted, clusterScoped, paths, misses, answer);
    }

    /** Null unless the two differ in exactly one of group, subresource and name. */
    private static @Nullable String miss(Permission held, Permission wanted) {
        boolean group = held.group().equals(wanted.group()) || held.group().equals("*");
        boolean resource =
                held.resource().equals(wanted.resource()) || held.resource().equals("*");
        boolean name = held.name().isEmpty() || held.name().equals(wanted.name());
        boolean related =
                held.resource().replaceFirst("/.*", "").equals(wanted.resource().replaceFirst("/.*", ""));
        if (!List.of("*", wanted.verb()).contains(held.verb())
                || held.url()
                || Stream.of(group, resource, name).filter(same -> !same).count() != 1) {
            return null;
        }
        return !group
                ? "in API group \"" + held.group() + "\", not \"" + wanted.group() + "\""
                : !name
                        ? "only for the name " + held.name()
                        : related ? "on " + held.resource() + ", not " + wanted.resource() : null;
    }
}
