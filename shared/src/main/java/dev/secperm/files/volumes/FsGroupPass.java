package dev.secperm.files.volumes;

import dev.secperm.evidence.Cause;
import dev.secperm.files.access.Inode;
import dev.secperm.files.access.Mode;
import dev.secperm.files.access.Stat;
import dev.secperm.manifest.Field;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The kubelet's walk over a volume: it sets the group and adds bits, and never clears one or changes an owner. */
public enum FsGroupPass {
    READ_ONLY(0440, 02550),
    WRITABLE(0660, 02770);

    private final int fileMask;
    private final int directoryMask;

    FsGroupPass(int fileMask, int directoryMask) {
        this.fileMask = fileMask;
        this.directoryMask = directoryMask;
    }

    public Stat apply(Stat stat, long fsGroup) {
        return stat.withGid(fsGroup).withMode(stat.mode().set(mask(stat)));
    }

    public Inode apply(Inode inode, @Nullable Field<Long> fsGroup, String volumeType) {
        if (fsGroup == null) {
            return inode;
        }
        String what = inode.stat().directory() ? "directory" : "file";
        return inode.because(List.of(asked(fsGroup)))
                .change(
                        stat -> apply(stat, fsGroup.value()),
                        Cause.derived("with an fsGroup, the kubelet gives that group every " + what + " of "
                                + volumeType + " and adds " + Mode.octal(mask(inode.stat())) + " to its mode"));
    }

    public static Cause asked(Field<Long> fsGroup) {
        return Cause.written("the pod sets fsGroup " + fsGroup.value(), fsGroup);
    }

    private int mask(Stat stat) {
        return stat.directory() ? directoryMask : fileMask;
    }
}
