package dev.secperm.files.volumes;

import dev.secperm.manifest.Provenance;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What decides how a CSI volume is treated.
 *
 * @param fsType empty if the volume has none, null if that is not known
 * @param accessModes null for an inline volume
 */
record CsiVolume(
        String driver,
        @Nullable String fsType,
        @Nullable List<String> accessModes,
        List<String> mountOptions,
        boolean readOnly,
        @Nullable Provenance at) {}
