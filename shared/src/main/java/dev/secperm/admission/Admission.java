package dev.secperm.admission;

import dev.secperm.admission.request.Remarks;
import dev.secperm.evidence.Attribution;
import dev.secperm.evidence.Evidence;
import dev.secperm.evidence.Unknown;
import dev.secperm.manifest.Difference;
import dev.secperm.manifest.Mapping;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An object as admission leaves it, the leaves that were changed on the way, and all else that was said of it. */
public record Admission(Mapping object, List<Change> changes, Remarks remarks, List<Unknown> unknowns) {
    public record Change(Difference difference, Attribution by) {}

    public static Admission untouched(Mapping object) {
        return new Admission(object, List.of(), Remarks.NONE, List.of());
    }

    public Admission withRemarks(Remarks others) {
        return new Admission(object, changes, others, unknowns);
    }

    /** Null if a policy that was not evaluated could decide otherwise. */
    public @Nullable Boolean allowed() {
        if (remarks.refusals().isEmpty()) {
            return remarks.notEvaluated().isEmpty() ? Boolean.TRUE : null;
        }
        return refusalCertain() ? Boolean.FALSE : null;
    }

    public boolean refusalCertain() {
        return !remarks.mayBeMutated()
                || remarks.refusals().stream().anyMatch(refusal -> refusal.evidence() == Evidence.OBSERVED);
    }
}
