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

    /** The pass over one type of volume, such as "an emptyDir". */
    public Walk over(String volumeType) {
        String start = "with an fsGroup, the kubelet gives that group every ";
        return new Walk(
                this,
                Cause.derived(start + "file of " + volumeType + " and adds " + Mode.octal(fileMask) + " to its mode"),
                Cause.derived(start + "directory of " + volumeType + " and adds " + Mode.octal(directoryMask)
                        + " to its mode"));
    }

    public record Walk(FsGroupPass pass, Cause ofFile, Cause ofDirectory) {
        public Inode apply(Inode inode, @Nullable Field<Long> fsGroup) {
            return fsGroup == null
                    ? inode
                    : inode.change(
                            stat -> pass.apply(stat, fsGroup.value()),
                            List.of(asked(fsGroup), inode.stat().directory() ? ofDirectory : ofFile));
        }
    }

    public static Cause asked(Field<Long> fsGroup) {
        return Cause.written("the pod sets fsGroup " + fsGroup.display(), fsGroup);
    }

    private int mask(Stat stat) {
        return stat.directory() ? directoryMask : fileMask;
    }
}
