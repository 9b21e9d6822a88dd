package dev.secperm.files.mounts;

import dev.secperm.evidence.Cause;
import dev.secperm.files.access.Inode;
import dev.secperm.files.access.Stat;
import dev.secperm.files.volumes.Backing;
import dev.secperm.files.volumes.VolumeState;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What can be said of a path for which its volume has no entry. */
final class UnlistedFile {
    private UnlistedFile() {}

    /** The {@code name} is the path within the volume; null if that is not known. */
    static FileEntry at(MountTable mounts, String path, Mount mount, @Nullable String name) {
        VolumeState volume = mount.volume();
        boolean projected = volume.backing().projected();
        VolumeState.Entry unnamed = volume.unnamed();
        if (volume.backing().nature() == Backing.Nature.SCRATCH
                && volume.writer() == null
                && mounts.leadsToMount(path)) {
            return mounts.entry(
                    path,
                    mount,
                    FileEntry.Presence.PRESENT,
                    new VolumeState.Entry(
                            Inode.of(
                                    SubPaths.madeByRuntime(mount.top().inode().stat()),
                                    Cause.derived("the runtime makes it as root, on the way to a mount")),
                            null));
        }
        boolean onTheWay = name == null || name.isEmpty() || (projected && mounts.leadsToMount(path));
        if (unnamed != null
                && !onTheWay
                && !(projected && Objects.toString(name).contains("/"))) {
            return mounts.entry(path, mount, FileEntry.Presence.POSSIBLE, unnamed);
        }
        boolean missing = projected && !onTheWay;
        Cause cause = Cause.derived(
                missing
                        ? volume.backing().label() + " has no such file"
                        : "whatever makes this file decides its mode and owner");
        return mounts.entry(
                path,
                mount,
                missing ? FileEntry.Presence.MISSING : FileEntry.Presence.POSSIBLE,
                new VolumeState.Entry(Inode.unknown(Stat.Type.UNKNOWN, cause), null));
    }
}
