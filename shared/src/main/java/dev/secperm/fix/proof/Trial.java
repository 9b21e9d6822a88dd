package dev.secperm.fix.proof;

import dev.secperm.evidence.Judgement;
import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Truth;
import dev.secperm.files.ContainerFiles;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingDelta;
import dev.secperm.finding.FindingKey;
import dev.secperm.finding.FindingType;
import dev.secperm.report.WorkloadReport;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What came of running a changed workload through the pipeline. All the findings that the same edit may cure share one. */
public final class Trial {
    /** No image is known to use this id, so it stands for any user but root. */
    private static final long SOME_USER = 54_321;

    private final Judge judging;
    private final WorkloadReport before;
    private final WorkloadReport after;
    private final FindingDelta delta;
    private final Set<Finding> cured = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Set<Finding> harm = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Map<List<Object>, Trial> suppositions = new HashMap<>();
    private @Nullable List<FileChange> changes;
    private @Nullable Judgement unharmed;

    public Trial(Judge judging, WorkloadReport before, WorkloadReport after) {
        this.judging = judging;
        this.before = before;
        this.after = after;
        this.delta = FindingDelta.between(before.findings(), after.findings());
        cured.addAll(delta.cured());
        harm.addAll(delta.harm());
    }

    public WorkloadReport before() {
        return before;
    }

    public WorkloadReport after() {
        return after;
    }

    public FindingDelta delta() {
        return delta;
    }

    public boolean removes(Finding target) {
        return cured.contains(target);
    }

    /** The findings that stand in the way, the most severe first. Another edit may remove them. */
    public List<Finding> obstacles(Finding target) {
        boolean stays = !removes(target) || target.type().is(FindingType.Trait.ALL_OR_NOTHING);
        FindingKey key = target.key();
        return !stays && harm.isEmpty()
                ? List.of()
                : Lists.filter(
                        after.findings(),
                        finding -> harm.contains(finding)
                                || (stays
                                        && finding.type() == target.type()
                                        && finding.key().equals(key)));
    }

    /** Whether the file is accepted and nothing else has come to harm, and on what conditions. */
    public Judgement works(Finding target) {
        Judgement works = after.admission().evades(before.admission()) ? Judgement.DENIED : judge(target);
        ContainerFiles container =
                works.truth() == Truth.UNKNOWN ? after.container(target.place().container()) : null;
        if (container == null || container.identity().uid() != null) {
            return works;
        }
        // The image's user is unknown, but it is the same in all containers of that image. So try each possible user.
        return (container.identity().credentials().notRoot() ? Stream.of(SOME_USER) : Stream.of(0L, SOME_USER))
                .map(uid -> supposing(container.container().image(), uid).judge(target))
                .reduce(Judgement.ALLOWED, Judgement::and);
    }

    public List<FileChange> changes() {
        changes = changes == null ? FileChange.between(before, after) : changes;
        return changes;
    }

    public Judgement unharmed() {
        unharmed = unharmed == null ? AccessProof.unharmed(changes()) : unharmed;
        return unharmed;
    }

    /**
     * Only the cure of an access or widening finding must keep all access. Other cures make the manifest mean what its
     * author meant, which may be less: {@code defaultMode: 444} is 0674, and 0444 takes the write bits away.
     */
    private Judgement judge(Finding target) {
        boolean keepsAccess =
                target.type().is(FindingType.Trait.ACCESS) || target.type().is(FindingType.Trait.WIDENING);
        return AccessProof.accepted(target, before, after).and(keepsAccess ? unharmed() : Judgement.ALLOWED);
    }

    private Trial supposing(String image, long uid) {
        return suppositions.computeIfAbsent(List.of(image, uid), key -> {
            Judge told = judging.supposing(image, uid);
            return new Trial(told, told.explain(before.written()), told.explain(after.written()));
        });
    }
}
