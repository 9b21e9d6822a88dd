package dev.secperm.rbac;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Provenance;
import dev.secperm.manifest.Resource;
import dev.secperm.manifest.YamlWriter;
import dev.secperm.snapshot.Lookup;
import dev.secperm.snapshot.NearMiss;
import dev.secperm.snapshot.Query;
import dev.secperm.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the subjects, role references and rules that grant nothing. */
public record Flaws(Snapshot snapshot, Rbac rbac) {
    private static final List<String> VERBS =
            List.of("get", "list", "watch", "create", "update", "patch", "delete", "deletecollection");

    public enum Type {
        BINDING_TO_NOBODY,
        DANGLING_ROLE_REF,
        DEAD_RULE
    }

    /**
     * One part of an object that grants nothing.
     *
     * @param certain false if only a near miss suggests it
     * @param repaired the object as it was evidently meant, with {@code repair} saying how; null if that cannot be told
     */
    public record Flaw(
            Type type,
            String what,
            String why,
            @Nullable Provenance at,
            boolean certain,
            String repair,
            @Nullable Mapping repaired) {}

    public List<Flaw> in(Resource object) {
        List<Flaw> flaws = new ArrayList<>();
        if (object.kind() == Kind.ROLE_BINDING || object.kind() == Kind.CLUSTER_ROLE_BINDING) {
            Binding binding = Binding.of(object);
            IntStream.range(0, binding.subjects().size()).forEach(i -> subject(binding, i, flaws));
            roleRef(binding, flaws);
        } else if (object.kind() == Kind.ROLE || object.kind() == Kind.CLUSTER_ROLE) {
            List<PolicyRule> rules =
                    object.body().mappings("rules").stream().map(PolicyRule::of).toList();
            IntStream.range(0, rules.size())
                    .forEach(i -> Optional.ofNullable(
                                    rule(object.body(), Pointer.of("rules").child(i), rules.get(i), rules))
                            .ifPresent(flaws::add));
        }
        return flaws;
    }

    private void subject(Binding binding, int index, List<Flaw> flaws) {
        Binding.Subject subject = binding.subjects().get(index);
        Query query = Query.one(
                Kind.SERVICE_ACCOUNT, subject.ref().namespace(), subject.ref().name());
        if (!subject.ref().kind().equals(Kind.SERVICE_ACCOUNT.title())
                || query.name().equals("default")
                || query.name().isEmpty()) {
            return;
        }
        Lookup lookup = snapshot.find(query);
        ObjectRef near = lookup instanceof Lookup.Found || lookup instanceof Lookup.Withheld ? null : meant(query);
        ObjectRef meant =
                binding.subjects().stream().anyMatch(other -> other.ref().equals(near)) ? null : near;
        if (meant != null || lookup instanceof Lookup.Absent) {
            Mapping named = meant == null
                    ? null
                    : subject.node()
                            .with("name", Nodes.of(meant.name()))
                            .with(
                                    "namespace",
                                    meant.namespace().equals(query.namespace())
                                            ? subject.node().get("namespace")
                                            : Nodes.of(meant.namespace()));
            flaws.add(new Flaw(
                    Type.BINDING_TO_NOBODY,
                    "there is no " + query.ref().display(),
                    meant == null ? "the cluster has no such account" : "but there is " + meant.display(),
                    subject.node().at(),
                    lookup instanceof Lookup.Absent,
                    meant == null ? "" : "bind " + meant.display() + " instead",
                    named == null
                            ? null
                            : Pointer.of("subjects")
                                    .child(index)
                                    .set(binding.resource().body(), named)));
        }
    }

    private void roleRef(Binding binding, List<Flaw> flaws) {
        Query query = Query.of(binding.role());
        if (query == null
                || query.name().isEmpty()
                || rbac.role(binding.role()) != null
                || snapshot.find(query) instanceof Lookup.Withheld) {
            return;
        }
        ObjectRef otherKind = query.kind() == Kind.ROLE
                ? new ObjectRef(Kind.CLUSTER_ROLE.title(), "", query.name())
                : new ObjectRef(Kind.ROLE.title(), binding.ref().namespace(), query.name());
        ObjectRef near = rbac.role(otherKind) == null ? meant(query) : otherKind;
        boolean absent = snapshot.find(query) instanceof Lookup.Absent;
        if (near != null || absent) {
            Mapping roleRef = binding.resource().body().mapping("roleRef");
            boolean reachable =
                    near != null && List.of("", binding.ref().namespace()).contains(near.namespace());
            flaws.add(new Flaw(
                    Type.DANGLING_ROLE_REF,
                    "there is no " + query.ref().display(),
                    near == null ? "the cluster has no such role" : "but there is " + near.display(),
                    roleRef.at(),
                    absent,
                    near == null ? "" : "refer to " + near.display(),
                    near != null && reachable
                            ? binding.resource()
                                    .body()
                                    .with(
                                            "roleRef",
                                            roleRef.with("kind", Nodes.of(near.kind()))
                                                    .with("name", Nodes.of(near.name())))
                            : null));
        }
    }

    /** A slip of the finger, a prefix or suffix that a tool added, or the same name in another namespace. */
    private @Nullable ObjectRef meant(Query query) {
        Collection<Resource> known = snapshot.list(query.kind(), query.namespace());
        List<String> renamed = known.size() > 100
                ? List.of()
                : known.stream()
                        .map(other -> other.ref().name())
                        .filter(name -> name.endsWith("-" + query.name()) || name.startsWith(query.name() + "-"))
                        .toList();
        String name = Optional.ofNullable(snapshot.nearMiss(query)).orElse(renamed.size() == 1 ? renamed.get(0) : null);
        Resource namesake = snapshot.namesake(query);
        return name != null
                ? new ObjectRef(query.kind().title(), query.namespace(), name)
                : namesake == null ? null : namesake.ref();
    }

    private static @Nullable Flaw rule(Mapping role, Pointer path, PolicyRule rule, List<PolicyRule> all) {
        for (int i = 0; i < rule.resources().size(); i++) {
            Flaw flaw = resource(role, path, rule, i);
            if (flaw != null) {
                return flaw;
            }
        }
        for (int i = 0; i < rule.verbs().size() && rule.urls().isEmpty(); i++) {
            String meant = VERBS.contains(rule.verbs().get(i))
                    ? null
                    : NearMiss.among(VERBS, rule.verbs().get(i));
            if (meant != null) {
                return dead(
                        rule,
                        "no request has the verb " + rule.verbs().get(i),
                        "verbs are compared exactly",
                        "write " + meant,
                        path.child("verbs").child(i).set(role, Nodes.of(meant)));
            }
        }
        return rule.names().contains("*")
                ? dead(
                        rule,
                        "resourceNames has no wildcard",
                        "* is compared as a name",
                        "remove resourceNames",
                        path.child("resourceNames").set(role, null))
                : createByName(role, path, rule, all);
    }

    private static @Nullable Flaw resource(Mapping role, Pointer path, PolicyRule rule, int index) {
        String resource = rule.resources().get(index);
        String group = ApiResources.groupOf(resource.replaceFirst("/.*", ""));
        Kind kind = Kind.named(resource);
        if (resource.matches("[^*/]+/\\*")) {
            return dead(rule, resource + " matches no subresource", "only * and */SUBRESOURCE are wildcards", "", null);
        } else if (kind != null
                && !kind.plural().equals(resource)
                && rule.groups().equals(List.of(kind.group()))) {
            return dead(
                    rule,
                    "no request is for the resource " + resource,
                    "a resource is the kind's plural, in lower case",
                    "write " + kind.plural(),
                    path.child("resources").child(index).set(role, Nodes.of(kind.plural())));
        } else if (group != null
                && !rule.groups().isEmpty()
                && !rule.groups().contains(group)
                && rule.groups().stream().allMatch(ApiResources::builtIn)) {
            return dead(
                    rule,
                    resource + " are not in the API group " + YamlWriter.flow(Nodes.of(rule.groups())),
                    "they are in \"" + group + "\"",
                    "name the API group \"" + group + "\"",
                    path.child("apiGroups")
                            .set(
                                    role,
                                    Nodes.of(
                                            rule.resources().size() == 1
                                                    ? List.of(group)
                                                    : Lists.plus(rule.groups(), group))));
        }
        return null;
    }

    /** With patch or update, an object can be created by name through a server-side apply or a PUT. */
    private static @Nullable Flaw createByName(Mapping role, Pointer path, PolicyRule rule, List<PolicyRule> all) {
        List<Permission> dead = RuleSets.atoms(List.of(rule)).stream()
                .filter(atom -> atom.verb().equals("create")
                        && !atom.name().isEmpty()
                        && !atom.resource().contains("/"))
                .filter(atom -> Stream.of(
                                new Permission("patch", atom.group(), atom.resource(), atom.name()),
                                new Permission("update", atom.group(), atom.resource(), atom.name()),
                                new Permission("create", atom.group(), atom.resource(), ""))
                        .noneMatch(helper -> all.stream().anyMatch(other -> other.allows(helper))))
                .toList();
        if (dead.isEmpty()) {
            return null;
        }
        Mapping unnamed = rule.node().with("resourceNames", null).with("verbs", Nodes.of(List.of("create")));
        List<String> others =
                rule.verbs().stream().filter(verb -> !verb.equals("create")).toList();
        return dead(
                rule,
                "create on " + dead.get(0).resource() + " cannot be limited by name",
                "a request to create carries no name when it is authorized",
                "allow create without resourceNames",
                others.isEmpty()
                        ? path.set(role, unnamed)
                        : path.parent()
                                .child(all.size())
                                .set(path.child("verbs").set(role, Nodes.of(others)), unnamed));
    }

    private static Flaw dead(PolicyRule rule, String what, String why, String repair, @Nullable Mapping repaired) {
        return new Flaw(Type.DEAD_RULE, what, why, rule.node().at(), true, repair, repaired);
    }
}
