package dev.secperm.files.mounts;

import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Premise;
import dev.secperm.files.access.Inode;
import dev.secperm.files.access.Mode;
import dev.secperm.files.access.Stat;
import dev.secperm.files.volumes.Backing;
import dev.secperm.files.volumes.FsGroupHandling;
import dev.secperm.files.volumes.VolumeState;
import dev.secperm.knowledge.KnownImage;
import dev.secperm.manifest.Mapping;
import dev.secperm.workload.Container;
import dev.secperm.workload.UnixPaths;
import dev.secperm.workload.Volume;
import dev.secperm.workload.VolumeMount;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A container's image, as the mount that lies beneath all others. */
public final class ImageRoot {
    /** The runtime mounts these itself, so a read-only root does not cover them. */
    private static final List<String> RUNTIME_MOUNTS =
            List.of("/dev", "/proc", "/sys", "/etc/hosts", "/etc/hostname", "/etc/resolv.conf");

    private static final Inode UNREAD =
            Inode.unknown(Stat.Type.DIRECTORY, Cause.derived("the image decides its mode and owner"));
    private static final VolumeState ANY_IMAGE = VolumeState.of(
            new Volume("", "image", Mapping.EMPTY, Mapping.EMPTY),
            Backing.of(
                    Backing.Nature.IMAGE,
                    "the image",
                    false,
                    FsGroupHandling.ignored(Cause.derived("fsGroup never changes the image's files"), "")),
            UNREAD,
            null);

    private final Mount mount;
    private final List<String> volumes;

    private ImageRoot(Mount mount, List<String> volumes) {
        this.mount = mount;
        this.volumes = volumes;
    }

    /** containerd gives each of the image's {@code VOLUME}s a writable copy. CRI-O leaves them in the root. */
    public static ImageRoot of(Container container, @Nullable KnownImage known, boolean onContainerd) {
        VolumeState files = ANY_IMAGE;
        for (KnownImage.Directory directory : known == null ? List.<KnownImage.Directory>of() : known.directories()) {
            Stat stat = new Stat(Stat.Type.DIRECTORY, Mode.of(directory.mode()), directory.uid(), directory.gid());
            files = files.with(
                    UnixPaths.relative(directory.path()),
                    Inode.of(
                                    stat,
                                    Cause.assumed("image " + container.image() + " usually has " + directory.path()
                                            + " as " + stat))
                            .assuming(Premise.USUAL_IMAGE.of()));
        }
        return new ImageRoot(
                new Mount(
                        new VolumeMount("", "/", null, container.readOnlyRootFilesystem(), container.securityContext()),
                        files,
                        "",
                        new VolumeState.Entry(UNREAD, null),
                        false),
                known == null || !onContainerd ? List.of() : known.volumes());
    }

    Mount mount() {
        return mount;
    }

    /** The image's {@code VOLUME}s that the runtime mounts. */
    public List<String> volumes() {
        return volumes;
    }

    /** Whether a path lies in something that the runtime mounts over the image, unasked. */
    public boolean overlaid(String path) {
        return Lists.any(RUNTIME_MOUNTS, top -> UnixPaths.within(top, path))
                || Lists.any(volumes, top -> UnixPaths.within(top, path));
    }

    /** The other name of a path in /run or /var/run, which most images link to each other; null for any other path. */
    public static @Nullable String alias(String path) {
        return UnixPaths.within("/run", path)
                ? "/var" + path
                : UnixPaths.within("/var/run", path) ? path.substring("/var".length()) : null;
    }
}
