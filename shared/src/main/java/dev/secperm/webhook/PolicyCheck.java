package dev.secperm.webhook;

import dev.secperm.admission.policy.IdentityPolicy;
import dev.secperm.admission.policy.Mutation;
import dev.secperm.admission.request.Review;
import dev.secperm.admission.request.Violation;
import dev.secperm.evidence.Lists;
import dev.secperm.finding.Finding;
import dev.secperm.finding.Severity;
import dev.secperm.finding.admission.MutationFindings;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Resource;
import java.util.List;
import java.util.Set;

/** Judges one of secperm's own policies as it is applied, beside those that are in force. */
final class PolicyCheck {
    private PolicyCheck() {}

    static void review(Review review, List<Mutation> inForce) {
        Resource policy = review.request().resource();
        Mapping old = review.request().oldObject();
        // An edit of a finalizer or label must go through, even if the policy is bad.
        if (old != null && Nodes.same(old.get("spec"), policy.spec())) {
            return;
        }
        try {
            if (policy.kind() == Kind.IDENTITY_POLICY) {
                IdentityPolicy.of(policy);
                return;
            }
            List<Mutation> rules = Lists.plus(
                    inForce.stream()
                            .filter(rule -> !rule.ref().equals(policy.ref()))
                            .toList(),
                    Mutation.of(policy));
            for (Finding finding : new MutationFindings(rules, Set.of(policy.ref())).about(policy.ref())) {
                if (finding.severity() == Severity.ERROR) {
                    refuse(
                            review,
                            finding.message() + ", "
                                    + finding.because()
                                            .get(finding.because().size() - 1)
                                            .text());
                } else {
                    review.warn(finding.message() + " [" + finding.type().id() + "]");
                }
            }
        } catch (BadInputException e) {
            refuse(review, e.error().message());
        }
    }

    private static void refuse(Review review, String why) {
        ObjectRef policy = review.request().resource().ref();
        review.refuse(policy, "secperm refuses", List.of(Violation.of(Pointer.ROOT, why)));
    }
}
