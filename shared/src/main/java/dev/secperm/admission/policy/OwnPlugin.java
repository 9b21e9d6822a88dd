package dev.secperm.admission.policy;

import dev.secperm.admission.plugin.AdmissionPlugin;
import dev.secperm.admission.plugin.MutatingStep;
import dev.secperm.admission.plugin.PolicyKind;
import dev.secperm.admission.plugin.Webhook;
import dev.secperm.admission.request.Review;
import dev.secperm.manifest.Kind;
import java.util.List;
import java.util.function.Supplier;

/** secperm's own webhook, as the replay calls it. */
public record OwnPlugin(Supplier<Breakage> breakage) implements AdmissionPlugin {
    public static final PolicyKind<Mutation> MUTATIONS = new PolicyKind<>(Kind.MUTATION, true, Mutation::of);
    public static final PolicyKind<IdentityPolicy> IDENTITIES =
            new PolicyKind<>(Kind.IDENTITY_POLICY, true, IdentityPolicy::of);

    public static boolean owns(Webhook webhook) {
        return webhook.name().endsWith(".secperm.dev");
    }

    @Override
    public List<PolicyKind<?>> kinds() {
        return List.of(MUTATIONS, IDENTITIES);
    }

    @Override
    public List<MutatingStep> mutators(Review review) {
        OwnPolicies own = policies(review);
        return own.none()
                ? List.of()
                : List.of(new MutatingStep(MutatingStep.Phase.WEBHOOK, "secperm", true, own::mutate)
                        .asInstalled(OwnPlugin::owns, review));
    }

    @Override
    public void validate(Review review) {
        OwnPolicies own = policies(review);
        if (!own.none() && Webhook.reaches(Webhook.VALIDATING, OwnPlugin::owns, review)) {
            own.validate(review);
        }
    }

    @Override
    public boolean replays(Webhook webhook, Review review) {
        return owns(webhook);
    }

    private OwnPolicies policies(Review review) {
        return new OwnPolicies(new Mutations(MUTATIONS.read(review, "")), IDENTITIES.read(review, ""), breakage.get());
    }
}
