package dev.secperm.files.volumes;

import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Condition;
import dev.secperm.evidence.Lists;
import java.util.List;

/**
 * What a volume does, or would do, with an fsGroup.
 *
 * @param conditions the assumptions on which that rests
 * @param cure what gives a process access where fsGroup does not; else empty
 */
public record FsGroupHandling(Effect effect, List<Cause> because, List<Condition> conditions, String cure) {
    static final FsGroupHandling ALWAYS = new FsGroupHandling(Effect.APPLIED, List.of(), List.of(), "");

    public enum Effect {
        /** The kubelet changes the group and mode of every file. */
        APPLIED,
        /** The storage driver is handed the group instead. */
        DELEGATED,
        IGNORED,
        UNKNOWN
    }

    public static FsGroupHandling ignored(Cause why, String cure) {
        return new FsGroupHandling(Effect.IGNORED, List.of(why), List.of(), cure);
    }

    static FsGroupHandling of(Effect effect, Cause why) {
        return new FsGroupHandling(effect, List.of(why), List.of(), "");
    }

    /** The same, after the steps and assumptions that led to it. */
    FsGroupHandling after(List<Cause> steps, List<Condition> assumptions) {
        return new FsGroupHandling(effect, Lists.join(steps, because), Lists.join(assumptions, conditions), cure);
    }
}
