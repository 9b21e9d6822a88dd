package dev.secperm.admission.kyverno;

import dev.secperm.admission.request.Remark;
import dev.secperm.admission.request.Review;
import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Truth;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Resource;
import dev.secperm.workload.Pods;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A ClusterPolicy or Policy.
 *
 * @param controllers the kinds for which its rules on pods are copied
 * @param mutating the policy as the kyverno command gets it, with only the mutating rules that the command is needed for
 * @param validating the same with the validating rules
 */
record ClassicPolicy(
        Resource resource, List<ClassicRule> rules, List<Kind> controllers, Mapping mutating, Mapping validating) {

    static ClassicPolicy of(Resource policy) {
        List<Mapping> written = policy.spec().mappings("rules");
        List<ClassicRule> rules = policy.spec().isFalse("admission")
                ? List.of()
                : Lists.map(Lists.filter(written, ClassicRule::admits), rule -> ClassicRule.of(rule, policy));
        String chosen = policy.annotation(Autogen.ANNOTATION);
        boolean copied = !Lists.any(written, ClassicPolicy::preventsCopies);
        List<Kind> controllers = Lists.filter(
                Lists.plus(Autogen.CONTROLLERS, Kind.REPLICATION_CONTROLLER),
                kind -> copied
                        && (chosen == null
                                || chosen.equals("all")
                                || List.of(chosen.split("\\s*,\\s*", -1)).contains(kind.title())));
        return new ClassicPolicy(
                policy,
                rules,
                controllers,
                forCommand(policy, rules, controllers, true),
                forCommand(policy, rules, controllers, false));
    }

    /**
     * The part of the object that the rule applies to: the root, or the pod template for an autogen copy. Null if the rule
     * does not match.
     */
    @Nullable
    Pointer target(ClassicRule rule, Review review) {
        Kind kind = review.request().resource().kind();
        if (review.applies(takes(rule, new ClassicMatch(review, false)), resource.ref(), rule.mutates())) {
            return Pointer.ROOT;
        }
        return kind != null
                        && controllers.contains(kind)
                        && review.applies(takes(rule, new ClassicMatch(review, true)), resource.ref(), rule.mutates())
                ? Pods.templatePath(kind)
                : null;
    }

    Remark.Action action(ClassicRule rule, Review review) {
        Mapping validate = rule.node().mapping("validate");
        Mapping spec = resource.spec();
        String action = (validate.has("failureAction")
                        ? validate.mappings("failureActionOverrides")
                        : spec.mappings("validationFailureActionOverrides"))
                .stream()
                        .filter(override -> new ClassicMatch(review, false)
                                        .takes(Nodes.mapping("resources", override.with("action", null)))
                                == Truth.YES)
                        .map(override -> override.text("action", ""))
                        .findFirst()
                        .orElse(validate.text("failureAction", spec.text("validationFailureAction", "")));
        return action.equalsIgnoreCase("Enforce")
                ? Remark.Action.DENY
                : spec.isTrue("emitWarning") ? Remark.Action.WARN : Remark.Action.AUDIT;
    }

    boolean failsClosed() {
        Mapping spec = resource.spec();
        return !spec.mapping("webhookConfiguration")
                .text("failurePolicy", spec.text("failurePolicy", ""))
                .equals("Ignore");
    }

    private static Truth takes(ClassicRule rule, ClassicMatch match) {
        Truth matched = match.takes(rule.node().mapping("match"));
        return matched == Truth.NO
                ? matched
                : matched.and(match.takes(rule.node().mapping("exclude")).not());
    }

    private static boolean preventsCopies(Mapping rule) {
        return rule.mapping("mutate").has("patchesJson6902")
                || rule.has("generate")
                || Lists.any(rule.mapping("mutate").mappings("foreach"), each -> each.has("patchesJson6902"))
                || Lists.any(
                        Lists.join(
                                ClassicMatch.filters(rule.mapping("match")),
                                ClassicMatch.filters(rule.mapping("exclude"))),
                        filter -> {
                            Mapping resources = filter.mapping("resources");
                            return Lists.any(List.of("name", "names", "selector", "annotations"), resources::has)
                                    || (resources.texts("kinds").size() > 1
                                            && resources.texts("kinds").contains("Pod"));
                        });
    }

    /**
     * The policy as the kyverno command gets it. allowExistingViolations is switched off, because the command takes the new
     * object for the old one too; {@link ClassicValidation} applies it instead.
     */
    private static Mapping forCommand(
            Resource policy, List<ClassicRule> rules, List<Kind> controllers, boolean mutating) {
        List<Mapping> needed = Lists.map(
                Lists.filter(rules, rule -> rule.needsCommand() && rule.mutates() == mutating),
                rule -> mutating
                        ? rule.node()
                        : Pointer.of("validate", "allowExistingViolations").set(rule.node(), Nodes.of(false)));
        ObjectRef ref = policy.ref();
        return Nodes.mapping(
                "apiVersion", "kyverno.io/v1",
                "kind", ref.kind(),
                "metadata",
                        Nodes.mapping(
                                "name", ref.name(),
                                "namespace", ref.namespace().isEmpty() ? null : ref.namespace(),
                                "annotations",
                                        Nodes.mapping(
                                                Autogen.ANNOTATION,
                                                controllers.isEmpty()
                                                        ? "none"
                                                        : String.join(",", Lists.map(controllers, Kind::title)))),
                "spec",
                        Nodes.mapping(
                                "background", false, "applyRules", policy.spec().get("applyRules"), "rules", needed));
    }
}
