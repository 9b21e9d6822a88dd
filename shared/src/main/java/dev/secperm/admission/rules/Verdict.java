package dev.secperm.admission.rules;

import dev.secperm.admission.request.Remark;
import dev.secperm.admission.request.Review;
import dev.secperm.admission.request.Violation;
import dev.secperm.evidence.Cause;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Provenance;
import dev.secperm.workload.Confidential;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Collects what one policy has against one object, and tells the review as the policy's action demands. */
public final class Verdict {
    private static final int LONGEST_MESSAGE = 1_000;

    private final Review review;
    private final ObjectRef policy;
    private final Remark.Action action;
    private final Supplier<String> rules;
    private final List<Violation> violations = new ArrayList<>();
    private final List<Cause> because = new ArrayList<>();

    /** The rules are the text of the policy and of its parameters. */
    public Verdict(Review review, ObjectRef policy, Remark.Action action, Supplier<String> rules) {
        this.review = review;
        this.policy = policy;
        this.action = action;
        this.rules = rules;
    }

    /** The strongest of a list such as {@code [Warn, Audit]}. With none, it is Deny. */
    public static Remark.Action strongest(List<String> actions) {
        return Stream.of(Remark.Action.values())
                .filter(action -> actions.contains(action.label()))
                .findFirst()
                .orElse(Remark.Action.DENY);
    }

    public void failed(String message, @Nullable Provenance check) {
        String text = rules.get();
        String whole =
                Confidential.scrubbed(message, review.object(), text).strip().replaceAll("\\s+", " ");
        String told = whole.length() > LONGEST_MESSAGE ? whole.substring(0, LONGEST_MESSAGE) + " ..." : whole;
        review.remark(new Remark.FailedCheck(policy, action, told, text));
        if (action == Remark.Action.WARN) {
            review.warn(policy.display() + " will warn: " + told);
        }
        violations.add(Violation.of(Pointer.ROOT, told));
        if (because.isEmpty()) {
            because.add(Cause.written(
                            policy.display() + " checks this "
                                    + review.request().kind(),
                            check)
                    .in(policy));
        }
    }

    public void undecided(String reason) {
        review.remark(new Remark.NotEvaluated(policy, reason, false, action == Remark.Action.DENY, ""));
    }

    /** Refuses the object, if a check has failed and the action is Deny. */
    public void close() {
        if (action == Remark.Action.DENY && !violations.isEmpty()) {
            review.refuse(policy, policy.display() + " refuses", violations, because);
        }
    }
}
