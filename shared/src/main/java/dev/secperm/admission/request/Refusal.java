package dev.secperm.admission.request;

import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Evidence;
import dev.secperm.manifest.ObjectRef;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A policy's no.
 *
 * @param policy null if only the server's message is known
 * @param summary names the refuser and ends in its verb: "Pod Security level restricted refuses"
 */
public record Refusal(
        @Nullable ObjectRef policy, String summary, List<Violation> violations, List<Cause> because, Evidence evidence)
        implements Remark {}
