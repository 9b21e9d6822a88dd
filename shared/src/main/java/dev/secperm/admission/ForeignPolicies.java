package dev.secperm.admission;

import dev.secperm.admission.request.Match;
import dev.secperm.admission.request.Remarks;
import dev.secperm.admission.request.Review;
import dev.secperm.admission.request.WebhookScope;
import dev.secperm.evidence.Truth;
import dev.secperm.knowledge.Glob;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Resource;
import dev.secperm.workload.UnixPaths;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Lists the webhooks and policies that could match a request, but that secperm cannot replay. */
record ForeignPolicies(Policies policies) {
    private static final List<Kind> KYVERNO =
            List.of(Kind.KYVERNO_CLUSTER_POLICY, Kind.KYVERNO_POLICY, Kind.KYVERNO_MUTATING_POLICY);

    void note(Review review, Set<String> replayedConfigurations) {
        for (Kind kind : List.of(Kind.MUTATING_WEBHOOKS, Kind.VALIDATING_WEBHOOKS)) {
            for (Webhook webhook : policies.webhooks(kind)) {
                boolean replayed = webhook.secperms()
                        || webhook.gatekeepersMutator()
                        || replayedConfigurations.contains(
                                webhook.configuration().name());
                if (!replayed && webhook.scope().takes(review) != Truth.NO) {
                    add(
                            review,
                            webhook.configuration(),
                            "secperm cannot call its webhook " + webhook.name(),
                            kind == Kind.MUTATING_WEBHOOKS);
                }
            }
        }
        for (Kind kind : List.of(Kind.MUTATING_POLICY, Kind.VALIDATING_POLICY)) {
            policies.all(kind).stream()
                    .filter(policy -> takes(policy, review))
                    .forEach(policy -> add(
                            review, policy.ref(), "secperm does not replay this kind", kind == Kind.MUTATING_POLICY));
        }
        for (Resource policy : review.snapshot().otherPolicies()) {
            if (mayRefuse(policy, review)) {
                add(review, policy.ref(), "secperm does not replay this kind", false);
            }
        }
        // In a cluster, Kyverno's webhooks stand for its policies, so these are not fetched.
        for (Kind kind : KYVERNO) {
            for (Resource policy :
                    review.snapshot().known(kind, review.request().namespace())) {
                List<Mapping> rules = policy.spec().mappings("rules").stream()
                        .filter(rule ->
                                names(rule.mapping("match"), review.request().kind()))
                        .toList();
                if (!rules.isEmpty() || takes(policy, review)) {
                    add(
                            review,
                            policy.ref(),
                            "secperm does not replay Kyverno",
                            rules.isEmpty() || rules.stream().anyMatch(rule -> rule.has("mutate")));
                }
            }
        }
    }

    private static boolean mayRefuse(Resource policy, Review review) {
        Mapping spec = policy.spec();
        if (policy.constraint()) {
            return !List.of("dryrun", "warn").contains(spec.text("enforcementAction", "deny"))
                    && mayMatch(spec.mapping("match"), review);
        }
        return List.of("", review.request().namespace()).contains(policy.ref().namespace())
                && (takes(policy, review) || WebhookScope.of(spec).takes(review) != Truth.NO);
    }

    /** A constraint is not being judged, so a match that cannot be read only leaves it in doubt. */
    private static boolean mayMatch(Mapping fields, Review review) {
        try {
            Match match = Match.of(fields);
            return match.takesRequest(review) && match.takesObject(review) != Truth.NO;
        } catch (BadInputException e) {
            return true;
        }
    }

    private static boolean takes(Resource policy, Review review) {
        return WebhookScope.of(policy.spec().mapping("matchConstraints")).takes(review) != Truth.NO;
    }

    private static boolean names(Mapping match, String kind) {
        return Stream.of(List.of(match), match.mappings("any"), match.mappings("all"))
                .flatMap(List::stream)
                .flatMap(filter -> filter.mapping("resources").texts("kinds").stream())
                .anyMatch(name -> Glob.matches(UnixPaths.name(name), kind));
    }

    private static void add(Review review, ObjectRef policy, String reason, boolean mutates) {
        review.remarks().notEvaluated().add(new Remarks.NotEvaluated(policy, reason, mutates));
    }
}
