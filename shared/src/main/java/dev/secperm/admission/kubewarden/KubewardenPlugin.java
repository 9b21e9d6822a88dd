package dev.secperm.admission.kubewarden;

import dev.secperm.admission.plugin.AdmissionPlugin;
import dev.secperm.admission.plugin.MutatingStep;
import dev.secperm.admission.plugin.PolicyKind;
import dev.secperm.admission.plugin.Webhook;
import dev.secperm.admission.request.Review;
import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Kind;
import java.util.List;

/** Each Kubewarden policy is a webhook of its own. */
public final class KubewardenPlugin implements AdmissionPlugin {
    private static final PolicyKind<KubewardenPolicy> CLUSTER_WIDE =
            new PolicyKind<>(Kind.KUBEWARDEN_CLUSTER_POLICY, true, KubewardenPolicy::of);
    private static final PolicyKind<KubewardenPolicy> NAMESPACED =
            new PolicyKind<>(Kind.KUBEWARDEN_POLICY, true, KubewardenPolicy::of);

    @Override
    public List<PolicyKind<?>> kinds() {
        return List.of(CLUSTER_WIDE, NAMESPACED);
    }

    @Override
    public List<MutatingStep> mutators(Review review) {
        return Lists.map(
                Lists.filter(policies(review), KubewardenPolicy::mutating),
                policy -> new MutatingStep(MutatingStep.Phase.WEBHOOK, policy.configuration(), false, policy::admit));
    }

    @Override
    public void validate(Review review) {
        Lists.filter(policies(review), policy -> !policy.mutating()).forEach(policy -> policy.admit(review));
    }

    @Override
    public boolean replays(Webhook webhook, Review review) {
        return Lists.any(
                policies(review),
                policy -> policy.configuration().equals(webhook.configuration().name()));
    }

    private static List<KubewardenPolicy> policies(Review review) {
        String namespace = review.request().namespace();
        return Lists.join(
                CLUSTER_WIDE.read(review, ""), namespace.isEmpty() ? List.of() : NAMESPACED.read(review, namespace));
    }
}
