package dev.secperm.files.volumes;

import dev.secperm.evidence.Unknown;
import dev.secperm.manifest.Field;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What stands behind a volume.
 *
 * @param label its name in a sentence, such as {@code Secret api-key}
 * @param addedGroup a group that a PersistentVolume's annotation gives to every container
 */
public record Backing(
        Nature nature,
        String label,
        boolean readOnly,
        FsGroupHandling fsGroup,
        @Nullable Field<Long> addedGroup,
        List<MissingSource> missingSources,
        List<Unknown> unknowns,
        Set<Trait> traits) {
    public enum Trait {
        /** Its server decides whether root may chown, and it has no idmapped mounts and no SELinux labels. */
        NFS,
        /** An EFS access point: every process acts as its user, who owns all files. */
        ACCESS_POINT,
        /** The kubelet mounts it with the pod's SELinux label, and relabels nothing. */
        MOUNTED_WITH_LABEL,
        /** An ext2, ext3 or ext4 file system, whose root holds lost+found when it is new. */
        EXT,
        /** Perhaps a disk, with a file system that is not known. */
        PERHAPS_EXT,
        /** A file system of the kernel's, such as /sys, which is never new. */
        KERNEL
    }

    public enum Nature {
        /** Written by the kubelet from API objects: secret, configMap, downwardAPI and projected. */
        PROJECTED,
        /** Empty when the pod starts. */
        SCRATCH,
        /** Keeps its files from one pod to the next. */
        PERSISTENT,
        /** Persistent, with modes and owners that mount options fix and chmod cannot change. */
        FIXED,
        /** A path on the node. */
        HOST,
        /** Filled or made anew for each pod by a driver or the runtime. */
        PROVIDED,
        /** The container's own image, which lies beneath every mount. */
        IMAGE
    }

    public static Backing of(Nature nature, String label, boolean readOnly, FsGroupHandling fsGroup) {
        return new Backing(nature, label, readOnly, fsGroup, null, List.of(), List.of(), Set.of());
    }

    public boolean projected() {
        return nature == Nature.PROJECTED;
    }

    public boolean is(Trait trait) {
        return traits.contains(trait);
    }

    /** Whether a file has the storage's owner, whoever makes it. */
    public boolean fixesOwner() {
        return nature == Nature.FIXED || is(Trait.ACCESS_POINT);
    }
}
