package dev.secperm.admission.kyverno;

import dev.secperm.admission.cel.Scope;
import dev.secperm.admission.cel.Undecidable;
import dev.secperm.admission.request.Review;
import dev.secperm.admission.request.WebhookScope;
import dev.secperm.admission.rules.Inputs;
import dev.secperm.admission.rules.Patching;
import dev.secperm.admission.rules.Rules;
import dev.secperm.admission.rules.Unordered;
import dev.secperm.admission.rules.Verdict;
import dev.secperm.evidence.Lazy;
import dev.secperm.evidence.Lists;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.JsonWriter;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Resource;
import dev.secperm.snapshot.SavedSnapshot;
import dev.secperm.snapshot.Selector;
import dev.secperm.workload.Pods;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A ValidatingPolicy or MutatingPolicy, for the cluster or for one namespace. */
record CelPolicy(
        Resource resource,
        WebhookScope scope,
        WebhookScope anyKind,
        List<Kind> controllers,
        CopiedRules rules,
        Lazy<String> text) {

    static CelPolicy of(Resource policy) {
        Mapping spec = policy.spec();
        Mapping match = spec.mapping("matchConstraints");
        List<Mapping> rules = match.mappings("resourceRules");
        boolean copied = rules.size() == 1
                && rules.get(0).texts("resources").equals(List.of("pods"))
                && rules.get(0).texts("apiGroups").equals(List.of(""))
                && rules.get(0).texts("resourceNames").isEmpty()
                && match.list("excludeResourceRules").isEmpty()
                && Selector.of(match.mapping("objectSelector")).terms().isEmpty();
        Mapping chosen = spec.mapping("autogen").mapping("podControllers");
        Node any = Nodes.of(List.of("*"));
        return new CelPolicy(
                policy,
                WebhookScope.of(match),
                WebhookScope.of(match.with(
                        "resourceRules",
                        Nodes.of(Lists.map(
                                rules, rule -> rule.with("apiGroups", any).with("resources", any))))),
                Lists.filter(
                        Autogen.CONTROLLERS,
                        kind -> copied
                                && (!chosen.has("controllers")
                                        || chosen.texts("controllers").contains(kind.plural()))),
                new CopiedRules(spec),
                new Lazy<>(() -> JsonWriter.text(spec)));
    }

    void validate(Inputs inputs) {
        Review review = inputs.review();
        Pointer template = target(review, false);
        if (template == null) {
            return;
        }
        Verdict verdict = new Verdict(
                review, resource.ref(), Verdict.strongest(resource.spec().texts("validationActions")), text::get);
        try {
            Mapping more = Exceptions.forCel(resource, inputs, review.object());
            if (more != null) {
                Rules own = rules.at(template);
                Scope scope = own.scope(inputs.of(review.object(), more));
                if (applies(own, scope)) {
                    own.validate(scope, verdict, true);
                }
            }
        } catch (Undecidable e) {
            verdict.undecided(e.reason());
        }
        verdict.close();
    }

    /** Under failurePolicy Ignore, an error in a match condition skips the policy, but an error in a validation still counts. */
    private boolean applies(Rules own, Scope scope) {
        try {
            return failsClosed() || own.apply(scope);
        } catch (BadInputException e) {
            return false;
        }
    }

    /** Under Ignore, an error drops all of the policy's changes. */
    List<Unordered.Mutator> mutator(Inputs inputs) {
        Pointer template = target(inputs.review(), true);
        boolean replaces = resource.spec().mapping("evaluation").isTrue("useServerSideApply");
        return template == null
                ? List.of()
                : List.of(new Unordered.Mutator(resource, object -> {
                    try {
                        Mapping more = Exceptions.forCel(resource, inputs, object);
                        return more == null
                                ? null
                                : new Patching(rules.at(template), inputs, more, template, false, replaces)
                                        .run(object, e -> {
                                            throw e;
                                        });
                    } catch (BadInputException e) {
                        if (failsClosed()) {
                            throw e;
                        }
                        return null;
                    }
                }));
    }

    private boolean failsClosed() {
        return !resource.spec().text("failurePolicy", "Fail").equals("Ignore");
    }

    /**
     * The part of the object that the rules apply to: the root, or the pod template for an autogen copy. Null if the policy
     * does not match.
     */
    private @Nullable Pointer target(Review review, boolean mutates) {
        Mapping spec = resource.spec();
        Kind kind = review.request().resource().kind();
        boolean byCopy = kind != null && controllers.contains(kind);
        if (spec.mapping("evaluation").mapping("admission").isFalse("enabled")
                || spec.has("targetMatchConstraints")
                || !review.applies((byCopy ? anyKind : scope).takes(review), resource.ref(), mutates)) {
            return null;
        } else if (SavedSnapshot.lacksRules(resource)) {
            review.notEvaluated(resource.ref(), SavedSnapshot.RULES_LEFT_OUT, mutates);
            return null;
        }
        return kind != null && byCopy ? Pods.templatePath(kind) : Pointer.ROOT;
    }
}
