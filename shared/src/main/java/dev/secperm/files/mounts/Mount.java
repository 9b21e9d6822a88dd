package dev.secperm.files.mounts;

import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Evidence;
import dev.secperm.files.volumes.Backing;
import dev.secperm.files.volumes.VolumeState;
import dev.secperm.manifest.Field;
import dev.secperm.workload.UnixPaths;
import dev.secperm.workload.VolumeMount;
import org.jspecify.annotations.Nullable;

/**
 * A volume, or a part of one, at a path in a container.
 *
 * @param subPath the part's path in the volume: empty for the whole, null if an expression cannot be worked out
 * @param top what appears at the mount path
 * @param createdByKubelet whether the subPath was not there, so that the kubelet made a directory for it
 */
public record Mount(
        VolumeMount spec,
        VolumeState volume,
        @Nullable String subPath,
        VolumeState.Entry top,
        boolean createdByKubelet) {
    public String path() {
        return spec.path();
    }

    public Backing backing() {
        return volume.backing();
    }

    public boolean readOnly() {
        return spec.readOnly() || backing().readOnly();
    }

    public boolean whole() {
        return "".equals(subPath);
    }

    /** Where a path of the container lies in the volume; null if that cannot be told. */
    public @Nullable String inVolume(String path) {
        String below = UnixPaths.below(path(), path);
        return subPath == null || below == null ? null : UnixPaths.join(subPath, below);
    }

    /** A token that is copied, or mounted by itself, is never renewed, and so expires. */
    public boolean holdsToken() {
        return volume.entries().values().stream()
                .map(VolumeState.Entry::projection)
                .anyMatch(projection -> projection != null && projection.token());
    }

    /** Why the mount is read-only, given that it is. */
    public Cause whyReadOnly() {
        Field<Boolean> flag = spec.node().flag("readOnly");
        if (backing().readOnly() || flag == null) {
            boolean byType = backing().projected() || volume.volume().type().equals("image");
            String text = byType
                    ? volume.volume().type() + " volumes are always read-only, whatever the mount says"
                    : "the volume is declared readOnly";
            return Cause.written(text, volume.volume().source().at()).graded(Evidence.DERIVED);
        }
        return Cause.written("the mount is read-only", flag);
    }

    /** Whether it mounts a whole projected volume at the name of one of its files, as when a subPath is forgotten. */
    public boolean namedLikeItsFile() {
        VolumeState.Entry namesake = whole() ? volume.entries().get(UnixPaths.name(path())) : null;
        return namesake != null && namesake.projection() != null;
    }

    public boolean noexec() {
        return spec.node().has("bindMountOptions")
                && spec.node().texts("bindMountOptions").contains("noexec");
    }
}
