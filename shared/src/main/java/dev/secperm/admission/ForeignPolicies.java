package dev.secperm.admission;

import dev.secperm.admission.plugin.AdmissionPlugin;
import dev.secperm.admission.request.Review;
import dev.secperm.admission.request.WebhookScope;
import dev.secperm.evidence.Truth;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Resource;
import java.util.List;

/** Lists the policies that could match a request, but whose kind secperm does not replay. */
final class ForeignPolicies implements AdmissionPlugin {
    @Override
    public void validate(Review review) {
        for (Resource policy : review.snapshot().otherPolicies()) {
            Mapping spec = policy.spec();
            if (!policy.constraint()
                    && List.of("", review.request().namespace())
                            .contains(policy.ref().namespace())
                    && WebhookScope.of(spec.has("matchConstraints") ? spec.mapping("matchConstraints") : spec)
                                    .takes(review)
                            != Truth.NO) {
                review.notEvaluated(policy.ref(), "secperm does not replay this kind", false);
            }
        }
    }
}
