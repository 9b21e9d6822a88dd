package dev.secperm.admission.plugin;

import dev.secperm.admission.request.Review;
import dev.secperm.evidence.Cause;
import dev.secperm.manifest.Kind;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * One call that may change the object.
 *
 * @param configuration the name by which the API server orders the steps of a phase
 * @param reinvoked whether it is called again after a webhook has changed the object
 */
public record MutatingStep(Phase phase, String configuration, boolean reinvoked, Consumer<Review> call) {
    public enum Phase {
        BUILT_IN,
        /** MutatingAdmissionPolicies, whose own change is reason enough to call them again. */
        POLICY,
        WEBHOOK
    }

    public static MutatingStep builtIn(Consumer<Review> call) {
        return new MutatingStep(Phase.BUILT_IN, "", true, call);
    }

    /**
     * This step with the order, scope and reinvocation of the cluster's webhook configuration. Without one, the step keeps
     * its defaults.
     */
    public MutatingStep asInstalled(Predicate<Webhook> its, Review review) {
        Optional<Webhook> installed =
                Webhook.all(Webhook.MUTATING, review).stream().filter(its).findFirst();
        return new MutatingStep(
                phase,
                installed.map(webhook -> webhook.configuration().name()).orElse(configuration),
                installed.map(Webhook::reinvoked).orElse(reinvoked),
                sent -> {
                    if (installed.isEmpty() && sent.snapshot().complete(Kind.MUTATING_WEBHOOKS, "")) {
                        sent.note(Cause.assumed("the cluster has no webhook configuration " + configuration
                                + "; its policies are replayed as if it had"));
                    }
                    if (Webhook.reaches(Webhook.MUTATING, its, sent)) {
                        call.accept(sent);
                    }
                });
    }
}
