package dev.secperm.files.volumes;

import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Provenance;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What decides how a CSI volume is treated.
 *
 * @param fsType empty if the volume has none, null if that is not known
 * @param accessModes null for an inline volume
 * @param attributes its own, or the parameters of its class
 * @param handle empty for a volume that is not made yet
 */
record CsiVolume(
        String driver,
        @Nullable String fsType,
        @Nullable List<String> accessModes,
        List<String> mountOptions,
        Mapping attributes,
        String handle,
        boolean readOnly,
        @Nullable Provenance at) {
    /** Empty if it is unset. Drivers ignore the case of the name, and read any scalar as a string. */
    String attribute(String name) {
        return attributes.fields().keySet().stream()
                .filter(name::equalsIgnoreCase)
                .filter(attributes::has)
                .findFirst()
                .map(key -> Nodes.display(attributes.get(key)))
                .orElse("");
    }

    boolean nfs() {
        return attribute("protocol").equalsIgnoreCase("nfs") || "nfs".equals(fsType);
    }

    boolean shared() {
        return accessModes != null && accessModes.contains("ReadWriteMany");
    }
}
