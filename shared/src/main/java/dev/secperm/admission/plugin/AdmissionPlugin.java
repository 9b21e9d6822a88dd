package dev.secperm.admission.plugin;

import dev.secperm.admission.request.Review;
import java.util.List;

/** One system that changes or checks objects at admission. It keeps no state: its policies come from the review's snapshot. */
public interface AdmissionPlugin {
    /** The kinds of policy that it compiles, so that a bad one is reported even if no object meets it. */
    default List<PolicyKind<?>> kinds() {
        return List.of();
    }

    default List<MutatingStep> mutators(Review review) {
        return List.of();
    }

    /** Called once all changes are made, unless one of them was a refusal. */
    default void validate(Review review) {}

    /** Whether it stands for this webhook, which is otherwise reported as not evaluated. */
    default boolean replays(Webhook webhook, Review review) {
        return false;
    }
}
