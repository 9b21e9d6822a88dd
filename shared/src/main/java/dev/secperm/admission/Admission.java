package dev.secperm.admission;

import dev.secperm.admission.request.Remark;
import dev.secperm.admission.request.Remarks;
import dev.secperm.evidence.Attribution;
import dev.secperm.evidence.Evidence;
import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Unknown;
import dev.secperm.manifest.Difference;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.ObjectRef;
import java.util.List;
import java.util.Objects;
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

    /** The policies that changed the object, each once. */
    public List<ObjectRef> changedBy() {
        return changes.stream()
                .map(change -> change.by().by())
                .filter(Objects::nonNull)
                .distinct()
                .toList();
    }

    /** Null if a policy that was not evaluated could decide otherwise. */
    public @Nullable Boolean allowed() {
        if (remarks.refusals().isEmpty()) {
            return Lists.any(remarks.notEvaluated(), Remark.NotEvaluated::decides) ? null : Boolean.TRUE;
        }
        return refusalCertain() ? Boolean.FALSE : null;
    }

    /** Whether a policy that refused the other version is merely not evaluated on this one. Such an edit is no cure. */
    public boolean evades(Admission refused) {
        return Lists.any(
                remarks.notEvaluated(),
                gap -> !refused.remarks.notEvaluated().contains(gap)
                        && Lists.any(
                                refused.remarks.refusals(),
                                refusal -> gap.policy().equals(refusal.policy())));
    }

    public boolean refusalCertain() {
        return !remarks.mayBeMutated()
                || remarks.refusals().stream().anyMatch(refusal -> refusal.evidence() == Evidence.OBSERVED);
    }
}
