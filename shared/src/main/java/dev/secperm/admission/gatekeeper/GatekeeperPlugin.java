package dev.secperm.admission.gatekeeper;

import dev.secperm.admission.plugin.AdmissionPlugin;
import dev.secperm.admission.plugin.MutatingStep;
import dev.secperm.admission.plugin.PolicyKind;
import dev.secperm.admission.plugin.Webhook;
import dev.secperm.admission.request.Review;
import dev.secperm.manifest.Kind;
import java.util.List;
import java.util.stream.Stream;

/** Gatekeeper's one mutating webhook. */
public final class GatekeeperPlugin implements AdmissionPlugin {
    /** In the order in which Gatekeeper applies them. */
    private static final List<PolicyKind<Mutator>> MUTATORS = Stream.of(
                    Kind.ASSIGN, Kind.ASSIGN_IMAGE, Kind.ASSIGN_METADATA, Kind.MODIFY_SET)
            .map(kind -> new PolicyKind<>(kind, true, Mutator::of))
            .toList();

    @Override
    public List<PolicyKind<?>> kinds() {
        return List.copyOf(MUTATORS);
    }

    @Override
    public List<MutatingStep> mutators(Review review) {
        Gatekeeper gatekeeper = new Gatekeeper(MUTATORS.stream()
                .flatMap(kind -> kind.read(review, "").stream())
                .toList());
        return gatekeeper.mutators().isEmpty()
                ? List.of()
                : List.of(new MutatingStep(
                                MutatingStep.Phase.WEBHOOK,
                                "gatekeeper-mutating-webhook-configuration",
                                false,
                                sent -> gatekeeper.admit(sent, "Original"))
                        .asInstalled(webhook -> replays(webhook, review), review));
    }

    @Override
    public boolean replays(Webhook webhook, Review review) {
        return webhook.name().equals("mutation.gatekeeper.sh");
    }
}
