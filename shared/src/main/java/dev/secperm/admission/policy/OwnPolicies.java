package dev.secperm.admission.policy;

import dev.secperm.admission.request.Remark;
import dev.secperm.admission.request.Request;
import dev.secperm.admission.request.Review;
import dev.secperm.admission.request.Violation;
import dev.secperm.evidence.Attribution;
import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Resource;
import dev.secperm.workload.Pods;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** What secperm's webhook does with a request, in each of its two calls. */
public record OwnPolicies(Mutations mutations, List<IdentityPolicy> identities, Breakage breakage) {
    private static final int MOST_ROUNDS = 3;

    public boolean none() {
        return mutations.rules().isEmpty() && identities.isEmpty();
    }

    /** Mutations go first, so that a default never displaces them, and again after a default that they may react to. */
    public void mutate(Review review) {
        if (!review.request().subresource().isEmpty()) {
            return;
        }
        mutations.admit(review);
        for (int round = 0; round < MOST_ROUNDS && review.request().createsPod() && fillIdentity(review); round++) {
            mutations.admit(review);
        }
    }

    public void validate(Review review) {
        Request request = review.request();
        boolean ephemeral =
                request.resource().kind() == Kind.POD && request.subresource().equals("ephemeralcontainers");
        List<IdentityPolicy> governing = request.createsPod() || ephemeral ? governing(review) : List.of();
        for (IdentityPolicy policy : governing) {
            List<Violation> violations = ephemeral
                    ? newEphemeral(review)
                            .flatMap(container -> policy.rules().check(review.object(), container).stream())
                            .map(violation -> Violation.of(
                                    violation.path(), violation.text() + " (kubectl debug --custom can set it)"))
                            .toList()
                    : policy.rules().check(review.object());
            if (!ephemeral && !violations.isEmpty() && policy.onBreakage() == IdentityPolicy.OnBreakage.SKIP) {
                Set<IdField> skipped = plan(review, governing).skipped().keySet();
                violations = violations.stream()
                        .filter(violation -> violation.path().in(review.object()) != null
                                || skipped.stream().noneMatch(field -> field.concerns(violation)))
                        .toList();
            }
            if (!policy.denies()) {
                violations.forEach(violation -> {
                    review.warn(policy.ref().display() + ": " + violation.text());
                    review.remark(new Remark.FailedCheck(policy.ref(), Remark.Action.WARN, violation.text(), ""));
                });
            } else if (!violations.isEmpty()) {
                review.refuse(policy.ref(), policy.ref().display() + " refuses", violations);
            }
        }
    }

    private boolean fillIdentity(Review review) {
        DefaultingPlan plan = plan(review, governing(review));
        plan.skipped().values().forEach(review::warn);
        IdField denied = plan.culprit(IdentityPolicy.OnBreakage.DENY);
        if (denied != null) {
            ObjectRef policy = plan.policyOf(denied).ref();
            Pointer field = Pods.CONTEXT.child(denied.label());
            review.refuse(
                    policy,
                    policy.display() + " refuses",
                    plan.caused(denied).stream()
                            .map(broken -> Violation.of(field, "with its default " + denied.label() + ", " + broken)
                                    .curedBy(field.in(denied.fill(
                                            review.object(),
                                            plan.policyOf(denied).rules()))))
                            .toList());
            return false;
        }
        Resource sent = review.request().resource().withBody(review.object());
        plan.fields()
                .forEach(field -> review.change(
                        field.fill(review.object(), plan.policyOf(field).rules()),
                        plan.policyOf(field).attribution(field)));
        plan.fields().stream()
                .map(plan::policyOf)
                .filter(policy -> policy.onBreakage() == IdentityPolicy.OnBreakage.REPAIR)
                .reduce((first, last) -> last)
                .ifPresent(policy -> repair(policy, sent, review));
        return !plan.fields().isEmpty();
    }

    private void repair(IdentityPolicy policy, Resource sent, Review review) {
        Breakage.Repaired repaired = breakage.repaired(sent.withBody(review.object()), sent, policy.copyImage());
        review.change(repaired.pod(), Attribution.to(policy.resource(), "set onBreakage: Warn, which makes no copy"));
        repaired.costs().forEach(cost -> review.warn(policy.ref().display() + " " + cost));
    }

    private DefaultingPlan plan(Review review, List<IdentityPolicy> governing) {
        return new DefaultingPlan(review.request().resource().withBody(review.object()), governing, breakage);
    }

    private List<IdentityPolicy> governing(Review review) {
        List<IdentityPolicy> governing = Lists.filter(identities, policy -> policy.governs(review));
        return Pods.windows(review.object()) ? Lists.map(governing, IdentityPolicy::forWindows) : governing;
    }

    /**
     * The ephemeral containers that this request adds. Existing ones cannot change, so refusing one would block every later
     * request.
     */
    private static Stream<Pods.Slot> newEphemeral(Review review) {
        List<String> known =
                Pods.containers(Objects.requireNonNullElse(review.request().oldObject(), Mapping.EMPTY)).stream()
                        .map(Pods.Slot::name)
                        .toList();
        return Pods.containers(review.object()).stream()
                .filter(container -> container.ephemeral() && !known.contains(container.name()));
    }
}
