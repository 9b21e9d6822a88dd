package dev.secperm.admission.gatekeeper;

import dev.secperm.admission.request.Review;
import dev.secperm.admission.request.Violation;
import dev.secperm.evidence.Attribution;
import dev.secperm.evidence.Cause;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Pointer;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** All of a cluster's mutators, applied in passes until one leaves the object as it found it. */
public record Gatekeeper(List<Mutator> mutators) {

    /** The source is Original for a real request, and Generated for Gatekeeper's own expansion of a template. */
    public void admit(Review review, String source) {
        List<Mutator> applicable = mutators.stream()
                .filter(mutator -> mutator.appliesTo(review.request()))
                .toList();
        List<Mutator> active = applicable.stream()
                .filter(mutator -> mutator.takesSource(source)
                        && mutator.match().takesRequest(review)
                        && !conflicts(mutator, applicable, review))
                .toList();
        Mutator last = null;
        for (int pass = 0; pass <= mutators.size(); pass++) {
            Mapping before = review.object();
            for (Mutator mutator : active) {
                last = !review.refused() && apply(mutator, review) ? mutator : last;
            }
            if (review.refused() || Nodes.same(before, review.object())) {
                return;
            }
        }
        review.refuse(
                Objects.requireNonNull(last).resource().ref(),
                "Gatekeeper refuses",
                List.of(Violation.of(Pointer.ROOT, "its mutators do not converge")));
    }

    private static boolean conflicts(Mutator mutator, List<Mutator> applicable, Review review) {
        Optional<Mutator> rival = applicable.stream()
                .filter(other -> other != mutator && mutator.conflictsWith(other))
                .findFirst();
        rival.ifPresent(other -> review.note(Cause.derived("Gatekeeper skips "
                        + mutator.resource().ref().display() + ": its location has a schema conflict with "
                        + other.resource().ref().display())
                .in(mutator.resource().ref())));
        return rival.isPresent();
    }

    private static boolean apply(Mutator mutator, Review review) {
        ObjectRef ref = mutator.resource().ref();
        if (!review.applies(mutator.match().takesObject(review), ref, true)) {
            return false;
        } else if (mutator.usesExternalData()) {
            review.notEvaluated(ref, "it takes its value from an external data provider", true);
            return false;
        }
        try {
            return review.change(
                    mutator.apply(review.object(), review.request()),
                    Attribution.to(mutator.resource(), "add this namespace to its match.excludedNamespaces"));
        } catch (BadInputException e) {
            review.refuse(
                    ref,
                    ref.display() + " refuses",
                    List.of(Violation.of(Pointer.ROOT, e.error().message())));
            return false;
        }
    }
}
