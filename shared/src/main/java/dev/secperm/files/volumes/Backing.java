package dev.secperm.files.volumes;

import dev.secperm.evidence.Unknown;
import dev.secperm.manifest.Field;
import java.util.List;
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
        List<Unknown> unknowns) {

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
        PROVIDED
    }

    static Backing of(Nature nature, String label, boolean readOnly, FsGroupHandling fsGroup) {
        return new Backing(nature, label, readOnly, fsGroup, null, List.of(), List.of());
    }

    public boolean projected() {
        return nature == Nature.PROJECTED;
    }
}
