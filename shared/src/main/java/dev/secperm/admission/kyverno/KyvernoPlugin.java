package dev.secperm.admission.kyverno;

import dev.secperm.admission.plugin.AdmissionPlugin;
import dev.secperm.admission.plugin.MutatingStep;
import dev.secperm.admission.plugin.PolicyKind;
import dev.secperm.admission.plugin.Webhook;
import dev.secperm.admission.request.Review;
import dev.secperm.admission.rules.Inputs;
import dev.secperm.admission.rules.Unordered;
import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Kind;
import java.util.List;
import java.util.Map;

/** Kyverno's webhooks. In their one configuration they sort by name: MutatingPolicies, classic ones, then those of a namespace. */
public record KyvernoPlugin(KyvernoCommand command) implements AdmissionPlugin {
    private static final String CONFIGURATION = "kyverno-resource-mutating-webhook-cfg";
    private static final PolicyKind<ClassicPolicy> CLASSIC =
            new PolicyKind<>(Kind.KYVERNO_CLUSTER_POLICY, true, ClassicPolicy::of);
    private static final PolicyKind<ClassicPolicy> LOCAL_CLASSIC =
            new PolicyKind<>(Kind.KYVERNO_POLICY, true, ClassicPolicy::of);
    private static final PolicyKind<CelPolicy> MUTATING =
            new PolicyKind<>(Kind.KYVERNO_MUTATING_POLICY, true, CelPolicy::of);
    private static final PolicyKind<CelPolicy> LOCAL_MUTATING =
            new PolicyKind<>(Kind.KYVERNO_NAMESPACED_MUTATING_POLICY, true, CelPolicy::of);
    private static final PolicyKind<CelPolicy> VALIDATING =
            new PolicyKind<>(Kind.KYVERNO_VALIDATING_POLICY, false, CelPolicy::of);
    private static final PolicyKind<CelPolicy> LOCAL_VALIDATING =
            new PolicyKind<>(Kind.KYVERNO_NAMESPACED_VALIDATING_POLICY, false, CelPolicy::of);

    /** By the first label of a webhook's name. */
    private static final Map<String, PolicyKind<?>> SERVED = Map.of(
            "mutate",
            CLASSIC,
            "validate",
            CLASSIC,
            "mpol",
            MUTATING,
            "nmpol",
            LOCAL_MUTATING,
            "vpol",
            VALIDATING,
            "nvpol",
            LOCAL_VALIDATING);

    @Override
    public List<PolicyKind<?>> kinds() {
        return List.of(CLASSIC, LOCAL_CLASSIC, MUTATING, LOCAL_MUTATING, VALIDATING, LOCAL_VALIDATING);
    }

    @Override
    public List<MutatingStep> mutators(Review review) {
        List<CelPolicy> wide = MUTATING.read(review, "");
        List<CelPolicy> local = local(LOCAL_MUTATING, review);
        List<ClassicPolicy> classic = classic(review);
        return (wide.isEmpty() && local.isEmpty() && classic.isEmpty()) || ResourceFilters.hide(review)
                ? List.of()
                : List.of(
                        step(wide),
                        new MutatingStep(
                                MutatingStep.Phase.WEBHOOK,
                                CONFIGURATION,
                                true,
                                new ClassicMutation(new ClassicQuestions(command, review), classic)::run),
                        step(local));
    }

    @Override
    public void validate(Review review) {
        List<CelPolicy> policies = Lists.join(VALIDATING.read(review, ""), local(LOCAL_VALIDATING, review));
        List<ClassicPolicy> classic = classic(review);
        if (!(policies.isEmpty() && classic.isEmpty()) && !ResourceFilters.hide(review)) {
            Inputs inputs = Inputs.toValidate(review);
            policies.forEach(policy -> policy.validate(inputs));
            new ClassicValidation(new ClassicQuestions(command, review), classic, inputs).run(review);
        }
    }

    @Override
    public boolean replays(Webhook webhook, Review review) {
        PolicyKind<?> kind = webhook.name().contains(".kyverno.svc")
                ? SERVED.get(webhook.name().split("\\.", 2)[0])
                : null;
        return kind != null && kind.known(review.snapshot(), review.request().namespace());
    }

    private static MutatingStep step(List<CelPolicy> policies) {
        return new MutatingStep(MutatingStep.Phase.WEBHOOK, CONFIGURATION, false, review -> {
            Inputs inputs = Inputs.toMutate(review);
            Unordered.run(
                    review,
                    policies.stream()
                            .flatMap(policy -> policy.mutator(inputs).stream())
                            .toList());
        });
    }

    private static List<ClassicPolicy> classic(Review review) {
        return Lists.join(CLASSIC.read(review, ""), local(LOCAL_CLASSIC, review));
    }

    private static <T> List<T> local(PolicyKind<T> kind, Review review) {
        return review.request().namespace().isEmpty()
                ? List.of()
                : kind.read(review, review.request().namespace());
    }
}
