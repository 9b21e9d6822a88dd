package dev.secperm.files.volumes;

import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Condition;
import dev.secperm.evidence.Lists;
import dev.secperm.files.access.Inode;
import dev.secperm.files.access.Stat;
import dev.secperm.manifest.Field;
import java.util.List;
import org.jspecify.annotations.Nullable;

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

    /** The file or directory once this handling has been applied to it. */
    Inode applyTo(Inode inode, @Nullable Field<Long> fsGroup) {
        if (fsGroup == null) {
            return inode;
        }
        return switch (effect) {
            case APPLIED ->
                FsGroupPass.WRITABLE
                        .over("a writable volume")
                        .apply(inode.because(because), fsGroup)
                        .assuming(conditions);
            case IGNORED -> inode.because(Lists.join(List.of(FsGroupPass.asked(fsGroup)), because));
            case UNKNOWN -> inode.obscure(stat -> Stat.unknown(stat.type()), because.get(because.size() - 1));
            case DELEGATED -> inode;
        };
    }
}
