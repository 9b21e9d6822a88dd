package dev.secperm.admission;

import dev.secperm.admission.plugin.AdmissionPlugin;
import dev.secperm.admission.plugin.MutatingStep;
import dev.secperm.admission.plugin.PolicyKind;
import dev.secperm.admission.request.Match;
import dev.secperm.admission.request.Review;
import dev.secperm.admission.request.WebhookScope;
import dev.secperm.evidence.Truth;
import dev.secperm.knowledge.Glob;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Resource;
import dev.secperm.workload.UnixPaths;
import java.util.List;
import java.util.stream.Stream;

/** Lists the policies that could match a request, but that secperm cannot replay. */
final class ForeignPolicies implements AdmissionPlugin {
    private static final List<PolicyKind<Resource>> BUILT_IN =
            List.of(PolicyKind.plain(Kind.MUTATING_POLICY, true), PolicyKind.plain(Kind.VALIDATING_POLICY, false));
    private static final List<Kind> KYVERNO =
            List.of(Kind.KYVERNO_CLUSTER_POLICY, Kind.KYVERNO_POLICY, Kind.KYVERNO_MUTATING_POLICY);

    /** They are noted before any step runs, since one of them might keep a step from refusing. */
    @Override
    public List<MutatingStep> mutators(Review review) {
        note(review);
        return List.of();
    }

    private static void note(Review review) {
        for (PolicyKind<Resource> kind : BUILT_IN) {
            kind.read(review, "").stream()
                    .filter(policy -> takes(policy, review))
                    .forEach(policy ->
                            review.notEvaluated(policy.ref(), "secperm does not replay this kind", kind.mutates()));
        }
        for (Resource policy : review.snapshot().otherPolicies()) {
            if (mayRefuse(policy, review)) {
                review.notEvaluated(policy.ref(), "secperm does not replay this kind", false);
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
                    review.notEvaluated(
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
}
