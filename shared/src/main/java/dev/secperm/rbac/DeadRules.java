package dev.secperm.rbac;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.YamlWriter;
import dev.secperm.snapshot.NearMiss;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds what in a rule matches no request. */
final class DeadRules {
    private static final List<String> VERBS =
            List.of("get", "list", "watch", "create", "update", "patch", "delete", "deletecollection");

    private static final List<String> OF_PODS = List.of(
            "pods/log",
            "pods/exec",
            "pods/attach",
            "pods/portforward",
            "pods/proxy",
            "pods/status",
            "pods/eviction",
            "pods/binding",
            "pods/ephemeralcontainers",
            "pods/resize",
            "pods/finalizers");
    private static final Set<Kind> NEVER_IN_A_NAMESPACE =
            Set.of(Kind.NODE, Kind.PERSISTENT_VOLUME, Kind.STORAGE_CLASS, Kind.CSI_DRIVER, Kind.CLUSTER_ROLE_BINDING);

    private DeadRules() {}

    static @Nullable Flaw of(Mapping role, Pointer path, PolicyRule rule, List<PolicyRule> all) {
        for (int i = 0; i < rule.resources().size(); i++) {
            Flaw flaw = resource(role, path, rule, i);
            flaw = flaw == null ? group(role, path, rule, i, all) : flaw;
            if (flaw != null) {
                return flaw;
            }
        }
        for (int i = 0; i < rule.verbs().size() && rule.urls().isEmpty(); i++) {
            String meant = VERBS.contains(rule.verbs().get(i))
                    ? null
                    : NearMiss.among(VERBS, rule.verbs().get(i));
            if (List.of("read", "write").contains(rule.verbs().get(i))
                    && rule.groups().stream().allMatch(ApiResources::builtIn)) {
                return dead(
                        rule,
                        rule.verbs().get(i),
                        "no request has the verb " + rule.verbs().get(i),
                        "the verbs are " + String.join(", ", VERBS),
                        "",
                        null);
            } else if (meant != null) {
                return dead(
                        rule,
                        rule.verbs().get(i),
                        "no request has the verb " + rule.verbs().get(i),
                        "verbs are compared exactly",
                        "write " + meant,
                        path.child("verbs").child(i).set(role, Nodes.of(meant)));
            }
        }
        // The checks on certificate requests ask for DOMAIN/* by that very name.
        return !rule.resources().contains("signers")
                        && rule.names().stream().anyMatch(name -> name.length() > 1 && name.contains("*"))
                ? dead(
                        rule,
                        rule.names(),
                        "resourceNames has no wildcard",
                        "each is compared as a whole name",
                        "",
                        null)
                : rule.names().contains("*")
                        ? dead(
                                rule,
                                rule.names(),
                                "resourceNames has no wildcard",
                                "* is compared as a name",
                                "remove resourceNames",
                                path.child("resourceNames").set(role, null))
                        : createByName(role, path, rule, all);
    }

    private static @Nullable Flaw resource(Mapping role, Pointer path, PolicyRule rule, int index) {
        String resource = rule.resources().get(index);
        Kind kind = Kind.named(resource);
        String subresource =
                resource.startsWith("pods/") && !OF_PODS.contains(resource) ? NearMiss.among(OF_PODS, resource) : null;
        Pointer item = path.child("resources").child(index);
        if (resource.matches("[^*/]+/\\*")) {
            return dead(
                    rule,
                    resource,
                    resource + " matches no subresource",
                    "only * and */SUBRESOURCE are wildcards",
                    "",
                    null);
        } else if (subresource != null) {
            return dead(
                    rule,
                    resource,
                    "no request is for " + resource,
                    "subresources are compared exactly",
                    "write " + subresource,
                    item.set(role, Nodes.of(subresource)));
        } else if (kind == null || !rule.groups().equals(List.of(kind.group()))) {
            return null;
        } else if (!kind.plural().equals(resource)) {
            return dead(
                    rule,
                    resource,
                    "no request is for the resource " + resource,
                    "a resource is the kind's plural, in lower case",
                    "write " + kind.plural(),
                    item.set(role, Nodes.of(kind.plural())));
        }
        return NEVER_IN_A_NAMESPACE.contains(kind) && Kind.ROLE.title().equals(role.text("kind"))
                ? dead(
                        rule,
                        resource,
                        "a Role cannot grant " + resource,
                        "they are cluster-scoped, so granting them needs a ClusterRole and a ClusterRoleBinding",
                        "",
                        null)
                : null;
    }

    /** PodSecurityPolicy admission still heeds its former group. */
    private static @Nullable Flaw group(Mapping role, Pointer path, PolicyRule rule, int index, List<PolicyRule> all) {
        String resource = rule.resources().get(index);
        String group = resource.equals(Kind.PSP.plural()) && rule.groups().contains("extensions")
                ? null
                : ApiResources.groupOf(resource.replaceFirst("/.*", ""));
        if (group == null
                || rule.groups().isEmpty()
                || !rule.groups().stream().allMatch(ApiResources::builtIn)
                || rule.groups().contains(group)
                || grantedBeside(rule, group, resource, all)) {
            return null;
        }
        return dead(
                rule,
                List.of(rule.groups(), resource),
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

    /**
     * Whether another rule has the right API group for the resource. Charts often keep a rule for {@code extensions} beside
     * one for {@code apps}, which does no harm.
     */
    private static boolean grantedBeside(PolicyRule rule, String group, String resource, List<PolicyRule> all) {
        List<String> verbs = all.stream()
                .filter(other ->
                        other.groups().contains(group) && other.resources().contains(resource))
                .flatMap(other -> other.verbs().stream())
                .toList();
        return rule.groups().contains("extensions")
                ? !verbs.isEmpty()
                : verbs.contains("*") || verbs.containsAll(rule.verbs());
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
                dead.get(0),
                "create on " + dead.get(0).resource() + " cannot be limited by name",
                "a request to create carries no name when it is authorized",
                "allow create without resourceNames",
                others.isEmpty()
                        ? path.set(role, unnamed)
                        : path.parent()
                                .child(all.size())
                                .set(path.child("verbs").set(role, Nodes.of(others)), unnamed));
    }

    private static Flaw dead(
            PolicyRule rule, Object entry, String what, String why, String repair, @Nullable Mapping repaired) {
        return new Flaw(Flaw.Type.DEAD_RULE, entry, what, why, rule.node().at(), true, repair, repaired);
    }
}
