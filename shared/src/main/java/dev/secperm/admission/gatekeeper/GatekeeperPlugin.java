package dev.secperm.admission.gatekeeper;

import dev.secperm.admission.plugin.AdmissionPlugin;
import dev.secperm.admission.plugin.MutatingStep;
import dev.secperm.admission.plugin.PolicyKind;
import dev.secperm.admission.plugin.Webhook;
import dev.secperm.admission.request.Review;
import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Lists;
import dev.secperm.knowledge.Glob;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Resource;
import dev.secperm.snapshot.Query;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Gatekeeper's two webhooks. */
public final class GatekeeperPlugin implements AdmissionPlugin {
    /** In the order in which Gatekeeper applies them. */
    private static final List<PolicyKind<Mutator>> MUTATORS = Stream.of(
                    Kind.ASSIGN, Kind.ASSIGN_IMAGE, Kind.ASSIGN_METADATA, Kind.MODIFY_SET)
            .map(kind -> new PolicyKind<>(kind, true, Mutator::of))
            .toList();

    @Override
    public List<PolicyKind<?>> kinds() {
        return Lists.<PolicyKind<?>>plus(List.copyOf(MUTATORS), Constraints.TEMPLATES);
    }

    @Override
    public List<MutatingStep> mutators(Review review) {
        Gatekeeper gatekeeper = new Gatekeeper(MUTATORS.stream()
                .flatMap(kind -> kind.read(review, "").stream())
                .toList());
        return gatekeeper.mutators().isEmpty()
                        || excluded(review, "mutation-webhook", Webhook.MUTATING, GatekeeperPlugin::mutates)
                ? List.of()
                : List.of(new MutatingStep(
                                MutatingStep.Phase.WEBHOOK,
                                "gatekeeper-mutating-webhook-configuration",
                                false,
                                sent -> gatekeeper.admit(sent, "Original"))
                        .asInstalled(GatekeeperPlugin::mutates, review));
    }

    @Override
    public void validate(Review review) {
        Constraints.validate(
                review,
                () -> excluded(review, "webhook", Webhook.VALIDATING, GatekeeperPlugin::validates)
                        || !Webhook.reaches(Webhook.VALIDATING, GatekeeperPlugin::validates, review));
    }

    @Override
    public boolean replays(Webhook webhook, Review review) {
        return mutates(webhook) || (validates(webhook) && Constraints.TEMPLATES.known(review.snapshot(), ""));
    }

    /**
     * Whether Gatekeeper skips the request's namespace. Its Config decides and, if the snapshot lacks its webhook, so do the
     * defaults of its Helm chart.
     */
    private static boolean excluded(
            Review review, String process, PolicyKind<List<Webhook>> kind, Predicate<Webhook> its) {
        String name = review.request().resource().kind() == Kind.NAMESPACE
                ? review.request().resource().ref().name()
                : review.request().namespace();
        Resource namespace = review.namespace();
        review.snapshot().find(Query.all(Kind.GATEKEEPER_CONFIG, ""));
        boolean byConfig = review.snapshot().namespacesOf(Kind.GATEKEEPER_CONFIG).stream()
                .flatMap(home -> review.snapshot().known(Kind.GATEKEEPER_CONFIG, home).stream())
                .filter(config -> config.ref().name().equals("config"))
                .flatMap(config -> config.spec().mappings("match").stream())
                .anyMatch(entry -> Lists.any(entry.texts("processes"), List.of("*", process)::contains)
                        && Glob.any(entry.texts("excludedNamespaces"), name));
        boolean byChart = !Lists.any(Webhook.all(kind, review), its)
                && (name.equals("gatekeeper-system")
                        || (namespace != null && namespace.labels().has("admission.gatekeeper.sh/ignore")));
        if (!name.isEmpty() && (byConfig || byChart)) {
            review.note(Cause.derived(
                    "Gatekeeper leaves namespace " + name + " alone" + (byConfig ? ", as its Config says" : "")));
            return true;
        }
        return false;
    }

    private static boolean mutates(Webhook webhook) {
        return webhook.name().equals("mutation.gatekeeper.sh");
    }

    private static boolean validates(Webhook webhook) {
        return webhook.name().equals("validation.gatekeeper.sh");
    }
}
