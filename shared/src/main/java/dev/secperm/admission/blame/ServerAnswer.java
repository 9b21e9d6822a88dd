package dev.secperm.admission.blame;

import dev.secperm.admission.Admission;
import dev.secperm.admission.request.Refusal;
import dev.secperm.admission.request.Remark;
import dev.secperm.admission.request.Remarks;
import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Evidence;
import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Mapping;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What an API server said to a dry run: the object that it would store, or its refusal. */
public record ServerAnswer(@Nullable Mapping object, String message) {
    private static final Pattern BY_POLICY = Pattern.compile(
            "denied (the )?request|violates PodSecurity|security context constraint|PodSecurityPolicy|pod security policy");

    /** For a refusal that only an event shows. A controller's longest back-off is 1,000 seconds. */
    static final Remark MAY_BE_OLD = new Remark.Context(
            Cause.derived(
                    "its refusal is known only from an event, which may be 17 minutes behind a change of policy; --dry-run=server asks the API server now"));

    /** False where the request failed for another reason, such as a quota or a missing account. */
    public static boolean byPolicy(String message) {
        return BY_POLICY.matcher(message).find();
    }

    /** Adds the server's message to the replay's first refusal, or makes a refusal of it if the replay found none. */
    static Remarks confirm(Remarks remarks, String message, String witness) {
        Refusal replayed = remarks.refusals().isEmpty()
                ? new Refusal(null, "the API server refuses", List.of(), List.of(), Evidence.OBSERVED)
                : remarks.refusals().get(0);
        return confirm(remarks, replayed, message, witness);
    }

    static Remarks confirm(Remarks remarks, Refusal replayed, String message, String witness) {
        Refusal confirmed = new Refusal(
                replayed.policy(),
                replayed.summary(),
                replayed.violations(),
                Lists.plus(replayed.because(), Cause.of(witness + ": " + message, Evidence.OBSERVED)),
                Evidence.OBSERVED);
        return new Remarks(Lists.join(
                List.of(confirmed),
                remarks.without(remark -> remark == replayed).all()));
    }

    public boolean conclusive() {
        return object != null || byPolicy(message);
    }

    /** The server's answer in place of the replay's, if it gave one. */
    public Admission over(Admission replayed) {
        if (object != null) {
            return Admission.untouched(object)
                    .withRemarks(replayed.remarks()
                            .without(remark -> !(remark instanceof Remark.FailedCheck check)
                                    || check.action() == Remark.Action.DENY));
        }
        return replayed.withRemarks(
                conclusive()
                        ? confirm(
                                replayed.remarks()
                                        .without(remark ->
                                                remark instanceof Remark.NotEvaluated || remark.equals(MAY_BE_OLD)),
                                message,
                                "the dry run gave")
                        : replayed.remarks()
                                .plus(Cause.of("the dry run settled nothing: " + message, Evidence.OBSERVED)));
    }
}
