package dev.secperm.admission.kyverno;

import dev.secperm.manifest.JsonWriter;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Resource;
import dev.secperm.snapshot.SavedSnapshot;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One rule of a ClusterPolicy or Policy that changes or checks objects.
 *
 * @param cel null unless secperm evaluates it itself
 * @param obstacle why it is not evaluated at all; empty if it is
 */
record ClassicRule(Mapping node, String text, @Nullable CopiedRules cel, String obstacle) {
    private static final Set<String> CALLS = Set.of("apiCall", "imageRegistry", "configMap", "globalReference");

    static ClassicRule of(Mapping rule, Resource policy) {
        Mapping cel = rule.mapping("validate").mapping("cel");
        String obstacle = SavedSnapshot.lacksRules(policy)
                ? SavedSnapshot.RULES_LEFT_OUT
                : callsOut(rule)
                        ? "its rule " + rule.text("name", "") + " asks a cluster, a registry or a service"
                        : "";
        return new ClassicRule(
                rule,
                JsonWriter.text(rule),
                cel.fields().isEmpty() || rule.has("preconditions") || rule.has("context")
                        ? null
                        : new CopiedRules(Nodes.mapping(
                                "matchConditions",
                                rule.get("celPreconditions"),
                                "variables",
                                cel.get("variables"),
                                "validations",
                                cel.get("expressions"))),
                obstacle);
    }

    /** A rule that generates objects, or changes others than the one sent, is no part of admission. */
    static boolean admits(Mapping rule) {
        return !rule.has("generate") && !rule.mapping("mutate").has("targets");
    }

    String name() {
        return node.text("name", "");
    }

    boolean mutates() {
        return node.has("mutate") || node.has("verifyImages");
    }

    boolean needsCommand() {
        return cel == null && obstacle.isEmpty();
    }

    private static boolean callsOut(Mapping rule) {
        Set<String> found = new HashSet<>();
        Nodes.walk(rule, Pointer.ROOT, (path, node) -> {
            List<String> steps = path.steps();
            if (steps.size() > 2 && steps.get(steps.size() - 3).equals("context") && CALLS.contains(path.last())) {
                found.add(path.last());
            }
        });
        return !found.isEmpty()
                || rule.has("verifyImages")
                || rule.mapping("validate").has("manifests");
    }
}
