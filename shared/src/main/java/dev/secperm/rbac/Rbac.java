package dev.secperm.rbac;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Resource;
import dev.secperm.snapshot.Derivation;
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

/** Answers RBAC questions from a snapshot's roles and bindings. Default roles stand in where the snapshot cannot tell. */
public record Rbac(Snapshot snapshot, DefaultRoles defaults) {
    /** The bindings of a namespace, or with an empty one the cluster's, by the user or group that they name. */
    private record Bindings(DefaultRoles defaults, String namespace) implements Derivation<Map<String, List<Binding>>> {
        @Override
        public Map<String, List<Binding>> from(Snapshot snapshot) {
            return index(
                    namespace.isEmpty()
                            ? new Rbac(snapshot, defaults).withDefaults(Kind.CLUSTER_ROLE_BINDING)
                            : snapshot.list(Kind.ROLE_BINDING, namespace));
        }
    }

    private record KnownRoleBindings() implements Derivation<Map<String, List<Binding>>> {
        @Override
        public Map<String, List<Binding>> from(Snapshot snapshot) {
            return index(snapshot.namespacesOf(Kind.ROLE_BINDING).stream()
                    .flatMap(home -> snapshot.known(Kind.ROLE_BINDING, home).stream())
                    .toList());
        }
    }

    private record RulesOf(DefaultRoles defaults, ObjectRef role) implements Derivation<Optional<List<PolicyRule>>> {
        @Override
        public Optional<List<PolicyRule>> from(Snapshot snapshot) {
            Rbac rbac = new Rbac(snapshot, defaults);
            return Optional.ofNullable(rbac.role(role)).map(found -> rbac.rules(found, new HashSet<>()));
        }
    }

    /** Every binding that reaches the user in a namespace, the cluster's first. An empty namespace gives those alone. */
    public List<Grant> grants(User user, String namespace) {
        return (namespace.isEmpty() ? Stream.of("") : Stream.of("", namespace))
                .flatMap(scope -> reaching(user, snapshot.derived(new Bindings(defaults, scope))))
                .flatMap(binding -> grant(binding, user).stream())
                .toList();
    }

    /** The known RoleBindings of other namespaces that name this user, or its namespace's accounts. {@link #lookEverywhere} asks for more. */
    public List<Grant> grantsElsewhere(User user, String namespace) {
        Map<String, List<Binding>> index = snapshot.derived(new KnownRoleBindings());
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
        return snapshot.derived(new RulesOf(defaults, role)).orElse(null);
    }

    public @Nullable Resource role(ObjectRef ref) {

        Lookup lookup = lookup(ref);
        return lookup instanceof Lookup.Found || lookup instanceof Lookup.Absent
                ? lookup.orNull()
                : defaults.find(ref, snapshot.version());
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
            Collection<Resource> sources =
                    role.stored() ? snapshot.known(Kind.CLUSTER_ROLE, "") : withDefaults(Kind.CLUSTER_ROLE);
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
            defaults.of(kind, snapshot.version()).forEach(object -> all.put(object.ref(), object));
        }
        snapshot.list(kind, "").forEach(object -> all.put(object.ref(), object));
        return all.values();
    }

    /** Whether this role's rules are forbidden to the caller. */
    public boolean withheld(ObjectRef role) {
        return role(role) == null && lookup(role) instanceof Lookup.Withheld;
    }

    private Lookup lookup(ObjectRef role) {
        return snapshot.find(Query.one(
                role.kind().equals(Kind.ROLE.title()) ? Kind.ROLE : Kind.CLUSTER_ROLE, role.namespace(), role.name()));
    }
}
