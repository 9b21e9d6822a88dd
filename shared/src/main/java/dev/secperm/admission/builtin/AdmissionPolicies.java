package dev.secperm.admission.builtin;

import dev.secperm.admission.cel.Undecidable;
import dev.secperm.admission.plugin.AdmissionPlugin;
import dev.secperm.admission.plugin.MutatingStep;
import dev.secperm.admission.plugin.PolicyKind;
import dev.secperm.admission.request.Remark;
import dev.secperm.admission.request.Review;
import dev.secperm.admission.request.WebhookScope;
import dev.secperm.admission.rules.Inputs;
import dev.secperm.admission.rules.Params;
import dev.secperm.admission.rules.Patching;
import dev.secperm.admission.rules.Rules;
import dev.secperm.admission.rules.Unordered;
import dev.secperm.admission.rules.Verdict;
import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Truth;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Resource;
import dev.secperm.snapshot.SavedSnapshot;
import dev.secperm.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** The API server's own policies. Each runs once for each of its bindings and each of that binding's parameters. */
public final class AdmissionPolicies implements AdmissionPlugin {
    private static final PolicyKind<Policy> MUTATING = new PolicyKind<>(Kind.MUTATING_POLICY, true, Policy::of);
    private static final PolicyKind<Policy> VALIDATING = new PolicyKind<>(Kind.VALIDATING_POLICY, false, Policy::of);
    private static final PolicyKind<Binding> MUTATING_BINDINGS =
            new PolicyKind<>(Kind.MUTATING_BINDING, true, Binding::of);
    private static final PolicyKind<Binding> VALIDATING_BINDINGS =
            new PolicyKind<>(Kind.VALIDATING_BINDING, false, Binding::of);

    private record Policy(Resource resource, WebhookScope scope, Rules rules) {
        static Policy of(Resource policy) {
            return new Policy(
                    policy, WebhookScope.of(policy.spec().mapping("matchConstraints")), Rules.of(policy.spec(), false));
        }

        boolean failsClosed() {
            return !resource.spec().text("failurePolicy", "Fail").equals("Ignore");
        }

        List<Mapping> params(Binding binding, Review review) {
            return Params.of(resource, resource.spec().mapping("paramKind"), binding.spec.mapping("paramRef"), review);
        }
    }

    private record Binding(Mapping spec, WebhookScope scope) {
        static Binding of(Resource binding) {
            binding.spec().requiredText("policyName", binding.ref().display());
            return new Binding(
                    binding.spec(), WebhookScope.ofBinding(binding.spec().mapping("matchResources")));
        }
    }

    @Override
    public List<PolicyKind<?>> kinds() {
        return List.of(MUTATING, VALIDATING, MUTATING_BINDINGS, VALIDATING_BINDINGS);
    }

    @Override
    public List<MutatingStep> mutators(Review review) {
        List<Policy> policies = MUTATING.read(review, "");
        List<Unordered.Mutator> again = new ArrayList<>();
        return policies.isEmpty()
                ? List.of()
                : List.of(new MutatingStep(MutatingStep.Phase.POLICY, "", true, sent -> {
                    if (sent.reinvoked()) {
                        Unordered.run(sent, again);
                        return;
                    }
                    Inputs inputs = Inputs.toMutate(sent);
                    List<Unordered.Mutator> all = new ArrayList<>();
                    policies.forEach(policy -> bindings(policy, MUTATING_BINDINGS, sent)
                            .forEach(binding -> all.addAll(mutators(policy, binding, inputs))));
                    again.addAll(Lists.filter(
                            Unordered.run(sent, all),
                            ran -> ran.policy()
                                    .spec()
                                    .text("reinvocationPolicy", "")
                                    .equals("IfNeeded")));
                }));
    }

    @Override
    public void validate(Review review) {
        Inputs inputs = Inputs.toValidate(review);
        for (Policy policy : VALIDATING.read(review, "")) {
            bindings(policy, VALIDATING_BINDINGS, review).forEach(binding -> validate(policy, binding, inputs));
        }
    }

    private static void validate(Policy policy, Binding binding, Inputs inputs) {
        Review review = inputs.review();
        ObjectRef ref = policy.resource.ref();
        Remark.Action action = Verdict.strongest(binding.spec.texts("validationActions"));
        try {
            for (Mapping more : policy.params(binding, review)) {
                Verdict verdict = new Verdict(review, ref, action, () -> Params.text(more, policy.resource.spec()));
                policy.rules.validate(
                        policy.rules.scope(inputs.of(review.object(), more)), verdict, policy.failsClosed());
                verdict.close();
            }
        } catch (Undecidable e) {
            review.notEvaluated(ref, e.reason(), false);
        } catch (BadInputException e) {
            // A fault in the configuration refuses, whatever the binding's actions.
            if (policy.failsClosed()) {
                Verdict verdict = new Verdict(review, ref, Remark.Action.DENY, () -> "");
                verdict.failed(e.error().message(), e.error().at());
                verdict.close();
            }
        }
    }

    private static List<Unordered.Mutator> mutators(Policy policy, Binding binding, Inputs inputs) {
        Consumer<BadInputException> onError = e -> {
            if (policy.failsClosed()) {
                throw e;
            }
        };
        try {
            return Lists.map(
                    policy.params(binding, inputs.review()),
                    more -> new Unordered.Mutator(policy.resource, object -> {
                        try {
                            return new Patching(policy.rules, inputs, more, Pointer.ROOT, true, false)
                                    .run(object, onError);
                        } catch (BadInputException e) {
                            onError.accept(e);
                            return null;
                        }
                    }));
        } catch (Undecidable | BadInputException e) {
            return e instanceof BadInputException && !policy.failsClosed()
                    ? List.of()
                    : List.of(new Unordered.Mutator(policy.resource, object -> {
                        throw e;
                    }));
        }
    }

    /** The bindings under which the policy applies to this request. */
    private static List<Binding> bindings(Policy policy, PolicyKind<Binding> kind, Review review) {
        Truth taken = policy.scope.takes(review);
        if (taken == Truth.NO || generated(policy.resource, review.snapshot())) {
            return List.of();
        }
        ObjectRef ref = policy.resource.ref();
        List<Binding> its =
                Lists.filter(kind.read(review, ""), binding -> ref.name().equals(binding.spec.text("policyName")));
        if (SavedSnapshot.lacksRules(policy.resource)) {
            review.notEvaluated(ref, SavedSnapshot.RULES_LEFT_OUT, kind.mutates());
            return List.of();
        } else if (its.isEmpty() && !review.snapshot().complete(kind.kind(), "")) {
            review.notEvaluated(ref, "no binding of it is known, and without one it does nothing", kind.mutates());
        }
        return Lists.filter(
                its, binding -> review.applies(taken.and(binding.scope.takes(review)), ref, kind.mutates()));
    }

    /** Kyverno and Gatekeeper write such policies from their own, which are replayed in their place. */
    private static boolean generated(Resource policy, Snapshot snapshot) {
        return Lists.any(policy.metadata().mappings("ownerReferences"), owner -> {
            Kind kind = Kind.of(owner.text("apiVersion", ""), owner.text("kind", ""));
            return kind != null
                    && kind.policy()
                    && Lists.any(
                            snapshot.list(kind, ""),
                            source -> source.ref().name().equals(owner.text("name")));
        });
    }
}
