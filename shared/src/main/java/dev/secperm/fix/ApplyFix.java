package dev.secperm.fix;

import dev.secperm.apply.Applier;
import dev.secperm.apply.Apply;
import dev.secperm.apply.Obstacle;
import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Resource;
import dev.secperm.rbac.Binding;
import dev.secperm.rbac.Permission;
import dev.secperm.rbac.Powers;
import dev.secperm.rbac.User;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A proved way to get an apply through.
 *
 * @param objects the whole input with each file in a new order, the objects of an earlier stage, the grant for an admin, or the narrowed roles
 */
public record ApplyFix(Way way, String title, List<String> costs, List<Resource> objects) {
    private static final int MOST_ROUNDS = 4;
    private static final String NAME = "secperm-apply";

    public enum Way {
        REORDER,
        STAGES,
        GRANT,
        NARROW
    }

    /** Those that need no new rights come first. */
    public static List<ApplyFix> all(Apply apply, List<Resource> input) {
        if (passes(apply.run(input, List.of()))) {
            return List.of();
        }
        List<Resource> roles = input.stream().filter(ApplyFix::isRole).toList();
        List<Resource> reordered = input.stream()
                .collect(Collectors.groupingBy(Resource::file, LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .flatMap(ofFile -> ofFile.stream().sorted(Comparator.comparing(object -> !isRole(object))))
                .toList();
        String names = roles.stream().map(role -> role.ref().display()).collect(Collectors.joining(", "));
        List<ApplyFix> fixes = new ArrayList<>();
        if (passes(apply.run(reordered, List.of()))) {
            fixes.add(new ApplyFix(Way.REORDER, "put the roles before their bindings", List.of(), reordered));
        } else if (!roles.isEmpty() && passes(apply.run(roles, List.of())) && passes(apply.run(input, roles))) {
            fixes.add(new ApplyFix(
                    Way.STAGES,
                    "apply " + names + " in an earlier stage"
                            + (apply.applier().tool() == Applier.Tool.FLUX
                                    ? ": a Kustomization of its own, which this one dependsOn"
                                    : ""),
                    apply.applier().tool() == Applier.Tool.SERVER_DRY_RUN
                                    || apply.applier().tool() == Applier.Tool.KUBECTL
                            ? List.of()
                            : List.of("the roles must then be taken out of this input, so that they have one owner"),
                    roles));
        }
        Optional.ofNullable(grant(apply, input)).ifPresent(fixes::add);
        Optional.ofNullable(NarrowedRoles.of(apply, input)).ifPresent(fixes::add);
        return fixes;
    }

    public boolean safe() {
        return way == Way.REORDER || way == Way.STAGES;
    }

    /** A grant may uncover a further obstacle, so it is built up until the apply passes. */
    private static @Nullable ApplyFix grant(Apply apply, List<Resource> input) {
        Map<String, Set<Permission>> needed = new TreeMap<>();
        for (int round = 0; round < MOST_ROUNDS; round++) {
            List<Apply.Outcome> outcomes = apply.run(input, manifests(apply, needed));
            if (passes(outcomes)) {
                dropNeedlessBinds(apply, input, needed);
                List<String> costs = needed.entrySet().stream()
                        .flatMap(scope ->
                                scope.getValue().stream().map(permission -> consequence(permission, scope.getKey())))
                        .toList();
                return new ApplyFix(
                        Way.GRANT,
                        "have an admin apply a grant to " + apply.actor().name(),
                        costs,
                        manifests(apply, needed));
            }
            outcomes.forEach(outcome -> outcome.obstacles()
                    .forEach(obstacle -> needed.computeIfAbsent(
                                    outcome.object().ref().namespace(), scope -> new LinkedHashSet<>())
                            .addAll(narrowest(outcome.object(), obstacle))));
            if (needed.values().stream().flatMap(Set::stream).anyMatch(Powers::boundless)
                    || Lists.any(outcomes, ApplyFix::bindsEverything)) {
                return null;
            }
        }
        return null;
    }

    /**
     * Drops each {@code bind} that is not needed: an actor who is given a role's rules, to create the role, may bind it
     * anyway.
     */
    private static void dropNeedlessBinds(Apply apply, List<Resource> input, Map<String, Set<Permission>> needed) {
        for (Set<Permission> scope : needed.values()) {
            for (Permission bind : Lists.filter(
                    List.copyOf(scope), permission -> permission.verb().equals("bind"))) {
                scope.remove(bind);
                if (!passes(apply.run(input, manifests(apply, needed)))) {
                    scope.add(bind);
                }
            }
        }
    }

    /** The right to bind a role that allows everything is cluster-admin under another name. */
    private static boolean bindsEverything(Apply.Outcome outcome) {
        return Lists.any(
                outcome.obstacles(), obstacle -> obstacle.missing().contains(new Permission("*", "*", "*", "")));
    }

    private static List<Permission> narrowest(Resource object, Obstacle obstacle) {
        ObjectRef role = Binding.of(object).role();
        return obstacle.type() == Obstacle.Type.ESCALATION_REFUSED
                        && object.body().has("roleRef")
                ? List.of(new Permission("bind", Kind.ROLE.group(), Kind.pluralOf(role.kind()), role.name()))
                : obstacle.missing();
    }

    private static String consequence(Permission permission, String namespace) {
        String where = namespace.isEmpty() ? " in the whole cluster" : " in namespace " + namespace;
        return permission.verb().equals("bind")
                ? "the actor can give the role " + permission.name() + ", whatever it holds, to anyone" + where
                : "the actor can " + permission + where;
    }

    private static List<Resource> manifests(Apply apply, Map<String, Set<Permission>> needed) {
        return NewGrants.of(apply.snapshot(), User.subjectNamed(apply.actor().name()), NAME, needed);
    }

    static boolean passes(List<Apply.Outcome> outcomes) {
        return outcomes.stream().allMatch(outcome -> outcome.obstacles().isEmpty());
    }

    static boolean isRole(Resource object) {
        return object.kind() == Kind.ROLE || object.kind() == Kind.CLUSTER_ROLE;
    }
}
