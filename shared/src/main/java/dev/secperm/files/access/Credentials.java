package dev.secperm.files.access;

import dev.secperm.evidence.Truth;
import dev.secperm.manifest.Placeholders;
import java.util.List;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** A process as the kernel sees it. A null id is unknown; {@code notRoot} rules out 0 for an unknown uid. */
public record Credentials(
        @Nullable Long uid, boolean notRoot, @Nullable Long gid, List<Long> otherGroups, Capabilities capabilities) {

    /** Stands for any id that owns none of the files in question. */
    public static final long STRANGER = -1;

    public Credentials withIds(@Nullable Long otherUid, @Nullable Long otherGid) {
        return new Credentials(otherUid, notRoot, otherGid, otherGroups, capabilities);
    }

    public Credentials withOtherGroups(List<Long> groups) {
        return new Credentials(uid, notRoot, gid, groups, capabilities);
    }

    public Truth inGroup(@Nullable Long group) {
        if (group != null && otherGroups.contains(group)) {
            return Truth.YES;
        }
        return Truth.same(gid, group).or(otherGroups.contains(Placeholders.UNKNOWN_NUMBER) ? Truth.UNKNOWN : Truth.NO);
    }

    public Truth isRoot() {
        return uid == null && notRoot ? Truth.NO : Truth.same(uid, 0L);
    }

    /** For an unknown uid, asks about a stranger, the file's owner and root, and gives UNKNOWN if the answers differ. */
    public Truth forAnyUid(Stat stat, LongFunction<Truth> question) {
        if (uid != null) {
            return question.apply(uid);
        }
        Truth answer = question.apply(STRANGER);
        Long owner = stat.uid();
        if (owner != null && owner != 0) {
            answer = Truth.UNKNOWN.choose(answer, question.apply(owner));
        }
        return notRoot ? answer : Truth.UNKNOWN.choose(answer, question.apply(0));
    }
}
