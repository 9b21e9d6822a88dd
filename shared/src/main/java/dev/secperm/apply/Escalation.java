package dev.secperm.apply;

import dev.secperm.manifest.Kind;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.rbac.Binding;
import dev.secperm.rbac.Grant;
import dev.secperm.rbac.Permission;
import dev.secperm.rbac.PolicyRule;
import dev.secperm.rbac.RuleSets;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The API server's check that nobody grants, through a role or a binding, rights that they do not hold. */
record Escalation(Write write) {
    private static final String RBAC = Kind.ROLE.group();

    /** Null if the write passes, or is of neither a role nor a binding. */
    @Nullable
    Obstacle obstacle() {
        Kind kind = write.object().kind();
        return kind == Kind.ROLE_BINDING || kind == Kind.CLUSTER_ROLE_BINDING
                ? bind()
                : kind == Kind.ROLE || kind == Kind.CLUSTER_ROLE ? escalate() : null;
    }

    private @Nullable Obstacle escalate() {
        if (write.may(write.onObject("escalate", write.posts() ? "" : write.name()))) {
            return null;
        }
        Obstacle uncovered = uncovered(
                write.object().body().mappings("rules").stream()
                        .map(PolicyRule::of)
                        .toList(),
                "a role may hold only what its author holds, unless the author may escalate");
        boolean aggregates = Stream.of(write.object(), write.old())
                .anyMatch(role -> role != null
                        && !role.body()
                                .mapping("aggregationRule")
                                .list("clusterRoleSelectors")
                                .isEmpty());
        List<Permission> everything = aggregates
                ? notHeld(List.of(new Permission("*", "*", "*", ""), new Permission("*", "", Permission.ANY_URL, "")))
                : List.of();
        return uncovered != null || everything.isEmpty()
                ? uncovered
                : new Obstacle(
                        Obstacle.Type.ESCALATION_REFUSED,
                        write.subject()
                                + " is forbidden: must have cluster-admin privileges to use the aggregationRule",
                        "an aggregated role can gather any rule at all",
                        everything);
    }

    private @Nullable Obstacle bind() {
        ObjectRef role = Binding.of(write.object()).role();
        Permission bind = new Permission("bind", RBAC, Kind.pluralOf(role.kind()), role.name());
        List<PolicyRule> rules = write.rbac().rules(role);
        if (write.may(bind)) {
            return null;
        } else if (rules != null) {
            return uncovered(rules, "without `bind` on " + role.display() + ", the actor must hold all of its rules");
        }
        return new Obstacle(
                Obstacle.Type.ROLE_NOT_FOUND,
                (write.version().atLeast(26)
                                ? Kind.pluralOf(write.object().ref().kind())
                                : bind.resource()) + "." + RBAC + " \"" + role.name() + "\" not found",
                "the actor may not `bind` " + role.display()
                        + ", so the server looks the role up to compare its rules, and it is not stored",
                List.of(bind));
    }

    private @Nullable Obstacle uncovered(List<PolicyRule> rules, String cause) {
        List<Permission> missing = notHeld(RuleSets.atoms(rules));
        return missing.isEmpty()
                ? null
                : new Obstacle(
                        Obstacle.Type.ESCALATION_REFUSED,
                        write.subject() + " is forbidden: user \""
                                + write.actor().name()
                                + "\" is attempting to grant RBAC permissions not currently held",
                        cause + write.lockOut(missing),
                        missing);
    }

    /** Unlike an authorizer, this comparison counts the URL rules of a RoleBinding too. */
    private List<Permission> notHeld(List<Permission> wanted) {
        List<PolicyRule> held = write
                .atWrite()
                .grants(write.actor(), write.object().ref().namespace())
                .stream()
                .map(Grant::rules)
                .filter(Objects::nonNull)
                .flatMap(List::stream)
                .toList();
        return wanted.stream()
                .filter(atom -> held.stream().noneMatch(rule -> rule.allows(atom)))
                .toList();
    }
}
