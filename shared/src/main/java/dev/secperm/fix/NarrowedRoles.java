package dev.secperm.fix;

import static java.util.Objects.requireNonNullElse;

import dev.secperm.apply.Apply;
import dev.secperm.apply.Obstacle;
import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Resource;
import dev.secperm.rbac.Permission;
import dev.secperm.rbac.PolicyRule;
import dev.secperm.rbac.Rbac;
import dev.secperm.rbac.RuleSets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Cuts the roles of an apply down to what its actor holds, so that it grants nothing more. */
final class NarrowedRoles {
    private static final int MOST_COSTS = 20;

    private NarrowedRoles() {}

    /** Null unless the apply then passes, and each role still allows something. */
    static @Nullable ApplyFix of(Apply apply, List<Resource> input) {
        Map<Resource, Resource> narrowed = new IdentityHashMap<>();
        List<String> costs = new ArrayList<>();
        for (Apply.Outcome outcome : apply.run(input, List.of())) {
            List<Permission> missing = outcome.obstacles().stream()
                    .filter(obstacle -> obstacle.type() == Obstacle.Type.ESCALATION_REFUSED)
                    .flatMap(obstacle -> obstacle.missing().stream())
                    .toList();
            Resource role = outcome.object();
            if (ApplyFix.isRole(role) && !missing.isEmpty()) {
                List<Permission> held = new Rbac(apply.snapshot(), apply.defaults())
                        .grants(apply.actor(), role.ref().namespace()).stream()
                                .flatMap(grant -> RuleSets.atoms(requireNonNullElse(grant.rules(), List.of())).stream())
                                .toList();
                narrowed.put(
                        role,
                        role.withBody(role.body()
                                .with(
                                        "rules",
                                        Nodes.of(role.body().mappings("rules").stream()
                                                .flatMap(rule -> within(PolicyRule.of(rule), missing, held).stream())
                                                .toList()))));
                missing.stream()
                        .limit(MOST_COSTS)
                        .forEach(lost -> costs.add(role.ref().display() + " no longer allows " + lost));
            }
        }
        List<Resource> roles =
                input.stream().map(narrowed::get).filter(Objects::nonNull).toList();
        boolean works = !roles.isEmpty()
                && !Lists.any(roles, role -> role.body().list("rules").isEmpty())
                && ApplyFix.passes(
                        apply.run(Lists.map(input, object -> narrowed.getOrDefault(object, object)), List.of()));
        return works
                ? new ApplyFix(
                        ApplyFix.Way.NARROW,
                        "narrow "
                                + Lists.inWords(
                                        Lists.map(roles, role -> role.ref().display())) + " to what "
                                + apply.actor().name() + " holds",
                        costs,
                        roles)
                : null;
    }

    /**
     * The rule without what the actor lacks. A wildcard shrinks to what the actor holds, such as {@code *} to {@code
     * get, list}.
     */
    private static List<Mapping> within(PolicyRule rule, List<Permission> missing, List<Permission> held) {
        List<Permission> atoms = RuleSets.atoms(List.of(rule));
        if (Collections.disjoint(atoms, missing)) {
            return List.of(rule.node());
        }
        Set<Permission> kept = new LinkedHashSet<>(Lists.filter(atoms, atom -> !missing.contains(atom)));
        kept.addAll(Lists.filter(held, rule::allows));
        return RuleSets.compact(kept);
    }
}
