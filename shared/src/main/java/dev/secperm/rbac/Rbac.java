package dev.secperm.rbac;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Resource;
import dev.secperm.snapshot.Lookup;
import dev.secperm.snapshot.Query;
import dev.secperm.snapshot.Selector;
import dev.secperm.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Answers for the roles and bindings of a snapshot. Defaults stand in for those that it cannot have. */
public final class Rbac {
    private final Snapshot snapshot;
    private final Map<ObjectRef, Resource> applied;
    private final Map<ObjectRef, Resource> defaults = new LinkedHashMap<>();
    private final Map<String, Map<String, List<Binding>>> byPrincipal = new HashMap<>();
    private final Map<ObjectRef, Optional<List<PolicyRule>>> rulesOfRole = new HashMap<>();

    /** {@code applied} holds what an apply has stored so far, which takes the place of the snapshot's. */
    public Rbac(Snapshot snapshot, List<Resource> moreDefaults, Map<ObjectRef, Resource> applied) {
        this.snapshot = snapshot;
        this.applied = applied;
        Lists.join(DefaultRoles.ALL, moreDefaults).forEach(object -> defaults.put(object.ref(), object));
    }

    /** Every binding that reaches the user in a namespace, the cluster's first. An empty namespace gives those alone. */
    public List<Grant> grants(User user, String namespace) {
        return (namespace.isEmpty() ? Stream.of("") : Stream.of("", namespace))
                .flatMap(scope -> reaching(user, byPrincipal.computeIfAbsent(scope, key -> index(bindings(scope)))))
                .flatMap(binding -> grant(binding, user).stream())
                .toList();
    }

    /** The known RoleBindings of other namespaces that name this user, or its namespace's accounts. {@link #lookEverywhere} asks for more. */
    public List<Grant> grantsElsewhere(User user, String namespace) {
        Map<String, List<Binding>> index = byPrincipal.computeIfAbsent(
                "*",
                all -> index(snapshot.namespacesOf(Kind.ROLE_BINDING).stream()
                        .flatMap(home -> snapshot.known(Kind.ROLE_BINDING, home).stream())
                        .toList()));
        User narrow = new User(
                user.name(),
                user.groups().stream()
                        .filter(group -> !group.equals(User.AUTHENTICATED) && !group.equals(User.ACCOUNTS))
                        .toList());
        return reaching(narrow, index)
                .filter(binding -> !binding.ref().namespace().equals(namespace))
                .flatMap(binding -> grant(binding, narrow).stream())
                .toList();
    }

    public void lookEverywhere() {
        snapshot.list(Kind.ROLE_BINDING, "");
    }

    /** The first grant that allows it; null if none does. */
    public @Nullable Grant granting(User user, String namespace, Permission wanted) {
        return grants(user, namespace).stream()
                .filter(grant -> grant.allows(wanted))
                .findFirst()
                .orElse(null);
    }

    /** The lists of bindings for this namespace that the cluster would not show. */
    public List<Query> withheld(String namespace) {
        return Stream.of(Query.all(Kind.CLUSTER_ROLE_BINDING, ""), Query.all(Kind.ROLE_BINDING, namespace))
                .filter(query -> query.kind() != Kind.ROLE_BINDING || !namespace.isEmpty())
                .filter(query -> snapshot.find(query) instanceof Lookup.Withheld)
                .toList();
    }

    /** Null if the role is not known to exist. */
    public @Nullable List<PolicyRule> rules(ObjectRef role) {
        return rulesOfRole
                .computeIfAbsent(
                        role, ref -> Optional.ofNullable(role(ref)).map(found -> rules(found, new HashSet<>())))
                .orElse(null);
    }

    /** Whether the rules of a role that was asked about are forbidden to the caller. */
    public boolean rolesWithheld() {
        return rulesOfRole.keySet().stream().anyMatch(this::withheld);
    }

    public @Nullable Resource role(ObjectRef ref) {
        if (applied.containsKey(ref)) {
            return applied.get(ref);
        }
        Lookup lookup = lookup(ref);
        return lookup instanceof Lookup.Found || lookup instanceof Lookup.Absent ? lookup.orNull() : defaults.get(ref);
    }

    /** A controller overwrites an aggregated role's rules, so those that it lists count only if a cluster stored them. */
    private List<PolicyRule> rules(Resource role, Set<ObjectRef> visited) {
        List<Selector> selectors = role.body().mapping("aggregationRule").mappings("clusterRoleSelectors").stream()
                .map(Selector::of)
                .toList();
        List<PolicyRule> rules = new ArrayList<>();
        if (!visited.add(role.ref())) {
            return rules;
        }
        if (selectors.isEmpty() || role.stored()) {
            role.body().mappings("rules").forEach(rule -> rules.add(PolicyRule.of(rule)));
        }
        for (Selector selector : selectors) {
            Collection<Resource> sources = role.stored()
                    ? withApplied(snapshot.known(Kind.CLUSTER_ROLE, ""), Kind.CLUSTER_ROLE, "")
                    : withDefaults(Kind.CLUSTER_ROLE);
            sources.stream()
                    .filter(source ->
                            !(role.stored() && source.stored() && !source.body().has("aggregationRule"))
                                    && selector.matches(source.labels()))
                    .sorted(Comparator.comparing(source -> source.ref().name()))
                    .flatMap(source -> rules(source, visited).stream())
                    .filter(rule -> rules.stream().noneMatch(held -> Nodes.same(held.node(), rule.node())))
                    .forEachOrdered(rules::add);
        }
        return rules;
    }

    private static Stream<Binding> reaching(User user, Map<String, List<Binding>> index) {
        Set<ObjectRef> seen = new HashSet<>();
        return Lists.join(List.of(user.name()), user.groups()).stream()
                .flatMap(principal -> index.getOrDefault(principal, List.of()).stream())
                .filter(binding -> seen.add(binding.ref()));
    }

    private Optional<Grant> grant(Binding binding, User user) {
        return binding.subjects().stream()
                .filter(subject -> subject.group()
                        ? user.groups().contains(subject.principal())
                        : subject.principal().equals(user.name()))
                .findFirst()
                .map(subject -> new Grant(binding, subject, rules(binding.role())));
    }

    private Collection<Resource> bindings(String namespace) {
        return namespace.isEmpty()
                ? withDefaults(Kind.CLUSTER_ROLE_BINDING)
                : withApplied(snapshot.list(Kind.ROLE_BINDING, namespace), Kind.ROLE_BINDING, namespace);
    }

    private static Map<String, List<Binding>> index(Collection<Resource> bindings) {
        Map<String, List<Binding>> index = new HashMap<>();
        bindings.stream()
                .map(Binding::of)
                .forEach(binding -> binding.subjects()
                        .forEach(subject -> index.computeIfAbsent(subject.principal(), principal -> new ArrayList<>())
                                .add(binding)));
        return index;
    }

    private Collection<Resource> withDefaults(Kind kind) {
        Map<ObjectRef, Resource> all = new LinkedHashMap<>();
        if (!snapshot.complete(kind, "")) {
            defaults.values().stream()
                    .filter(object -> object.kind() == kind)
                    .forEach(object -> all.put(object.ref(), object));
        }
        snapshot.list(kind, "").forEach(object -> all.put(object.ref(), object));
        return withApplied(all.values(), kind, "");
    }

    private Collection<Resource> withApplied(Collection<Resource> stored, Kind kind, String namespace) {
        return applied.isEmpty()
                ? stored
                : Stream.concat(
                                stored.stream().filter(object -> !applied.containsKey(object.ref())),
                                applied.values().stream()
                                        .filter(object -> object.kind() == kind
                                                && object.ref().namespace().equals(namespace))
                                        .sorted(Comparator.comparing(
                                                object -> object.ref().name())))
                        .toList();
    }

    /** Whether this role's rules are forbidden to the caller. */
    boolean withheld(ObjectRef role) {
        return role(role) == null && lookup(role) instanceof Lookup.Withheld;
    }

    private Lookup lookup(ObjectRef role) {
        return snapshot.find(Query.one(
                role.kind().equals(Kind.ROLE.title()) ? Kind.ROLE : Kind.CLUSTER_ROLE, role.namespace(), role.name()));
    }
}
