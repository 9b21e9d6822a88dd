package dev.secperm.files.volumes;

import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Premise;
import dev.secperm.files.access.Inode;
import dev.secperm.files.access.Stat;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Storage that the kubelet does not fill, before any fsGroup pass.
 *
 * @param files what is in it; null if it starts empty or is not a directory
 * @param unknown what cannot be known of it from API objects, worded for a report; null if nothing
 */
record Storage(
        Backing.Nature nature,
        Inode root,
        @Nullable Inode files,
        FsGroupHandling fsGroup,
        @Nullable String unknown,
        Set<Backing.Trait> traits) {
    Storage(
            Backing.Nature nature,
            Inode root,
            @Nullable Inode files,
            FsGroupHandling fsGroup,
            @Nullable String unknown) {
        this(nature, root, files, fsGroup, unknown, Set.of());
    }

    /** Storage whose modes and owners are whatever was left there. */
    static Storage opaque(Backing.Nature nature, Cause why, FsGroupHandling fsGroup) {
        return new Storage(
                nature,
                Inode.unknown(Stat.Type.DIRECTORY, why),
                Inode.unknown(Stat.Type.FILE, why),
                fsGroup,
                "modes and owners");
    }

    /** A filesystem of the pod's own, which probably still has the root that it was made with. */
    static Storage disk(FsGroupHandling fsGroup) {
        Storage disk = opaque(
                Backing.Nature.PERSISTENT,
                Cause.derived("the volume keeps the modes and owners that were left on it"),
                fsGroup);
        return disk.withRoot(disk.root.perhaps(Premise.NEW_DISK.of(), Stat.ofRoot(Stat.Type.DIRECTORY, 0755)));
    }

    /** The type is empty if it is not known. */
    Storage formattedAs(String fsType) {
        if (fsType.isEmpty()) {
            return with(Backing.Trait.PERHAPS_EXT);
        }
        return fsType.matches("(?i)ext[234]") ? with(Backing.Trait.EXT) : this;
    }

    Storage withFsGroup(FsGroupHandling other) {
        return new Storage(nature, root, files, other, unknown, traits);
    }

    Storage withRoot(Inode other) {
        return new Storage(nature, other, files, fsGroup, unknown, traits);
    }

    Storage with(Backing.Trait trait) {
        return new Storage(nature, root, files, fsGroup, unknown, Set.copyOf(Lists.plus(List.copyOf(traits), trait)));
    }
}
