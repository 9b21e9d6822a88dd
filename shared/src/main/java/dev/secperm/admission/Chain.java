package dev.secperm.admission;

import dev.secperm.admission.builtin.AdmissionPolicies;
import dev.secperm.admission.gatekeeper.GatekeeperPlugin;
import dev.secperm.admission.kubewarden.KubewardenPlugin;
import dev.secperm.admission.kyverno.KyvernoCommand;
import dev.secperm.admission.kyverno.KyvernoPlugin;
import dev.secperm.admission.plugin.AdmissionPlugin;
import dev.secperm.admission.plugin.MutatingStep;
import dev.secperm.admission.plugin.PolicyKind;
import dev.secperm.admission.plugin.Webhook;
import dev.secperm.admission.podsecurity.PodSecurityPlugin;
import dev.secperm.admission.policy.Breakage;
import dev.secperm.admission.policy.OwnPlugin;
import dev.secperm.admission.request.Review;
import dev.secperm.admission.scc.SccPlugin;
import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Truth;
import dev.secperm.manifest.InputError;
import dev.secperm.manifest.Mapping;
import dev.secperm.snapshot.Snapshot;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** The API server's order: built-in plugins, its own policies, webhooks by name, one more round after a change, then validation. */
public record Chain(List<AdmissionPlugin> plugins) {
    /** Every engine that secperm replays. They validate in this order. */
    public static Chain of(boolean openshift, Supplier<Breakage> breakage, KyvernoCommand kyverno) {
        return new Chain(List.of(
                new ForeignPolicies(),
                new PodValidation(),
                new PodSecurityPlugin(),
                new SccPlugin(openshift),
                new AdmissionPolicies(),
                new KubewardenPlugin(),
                new GatekeeperPlugin(),
                new KyvernoPlugin(kyverno),
                new OwnPlugin(breakage)));
    }

    /** The bad policies in the input's files. */
    public List<InputError> errors(Snapshot snapshot) {
        return plugins.stream()
                .flatMap(plugin -> plugin.kinds().stream())
                .flatMap(kind -> snapshot.namespacesOf(kind.kind()).stream()
                        .flatMap(namespace -> kind.in(snapshot, namespace).gaps().errors().stream()))
                .toList();
    }

    void run(Review review) {
        noteOtherWebhooks(review);
        List<MutatingStep> steps = plugins.stream()
                .flatMap(plugin -> plugin.mutators(review).stream())
                .sorted(Comparator.comparing(MutatingStep::phase).thenComparing(MutatingStep::configuration))
                .toList();
        Map<MutatingStep, Mapping> left = new IdentityHashMap<>();
        for (MutatingStep step : steps) {
            Mapping before = review.object();
            call(step, review);
            left.put(step, step.phase() == MutatingStep.Phase.POLICY ? before : review.object());
            if (step.phase() != MutatingStep.Phase.BUILT_IN && review.object() != before) {
                review.reinvoke();
            }
        }

        if (review.reinvoked()) {
            review.repeatPlugins();
        }
        for (MutatingStep step : review.reinvoked() ? steps : List.<MutatingStep>of()) {
            if (step.reinvoked() && left.get(step) != review.object()) {
                call(step, review);
            }
        }
        if (!review.refused()) {
            plugins.forEach(plugin -> plugin.validate(review));
        }
    }

    private static void call(MutatingStep step, Review review) {
        if (!review.refused()) {
            Mapping before = review.object();
            step.call().accept(review);
            if (review.object() != before) {
                review.fillDefaults();
            }
        }
    }

    private void noteOtherWebhooks(Review review) {
        for (PolicyKind<List<Webhook>> kind : List.of(Webhook.MUTATING, Webhook.VALIDATING)) {
            for (Webhook webhook : Webhook.all(kind, review)) {
                if (!Lists.any(plugins, plugin -> plugin.replays(webhook, review))
                        && webhook.scope().takes(review) != Truth.NO) {
                    review.notEvaluated(
                            webhook.configuration(),
                            "secperm cannot call its webhook " + webhook.name(),
                            kind.mutates());
                }
            }
        }
    }
}
