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
import dev.secperm.image.Image;
import dev.secperm.image.ImageFacts;
import dev.secperm.knowledge.KnownImage;
import dev.secperm.manifest.Mapping;
import dev.secperm.workload.Container;
import dev.secperm.workload.UnixPaths;
import dev.secperm.workload.Volume;
import dev.secperm.workload.VolumeMount;
import java.util.List;
import java.util.function.UnaryOperator;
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
    private final @Nullable ImageTree tree;

    private ImageRoot(Mount mount, List<String> volumes, @Nullable ImageTree tree) {
        this.mount = mount;
        this.volumes = volumes;
        this.tree = tree;
    }

    /** containerd gives each of the image's {@code VOLUME}s a writable copy. CRI-O leaves them in the root. */
    public static ImageRoot of(Container container, ImageFacts facts, boolean onContainerd) {
        KnownImage known = facts.standIn();
        Image read = facts.read();
        List<String> volumes = onContainerd ? facts.volumes() : List.of();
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
                volumes,
                read == null ? null : ImageTree.of(container, read, volumes));
    }

    Mount mount() {
        return mount;
    }

    /** The image's {@code VOLUME}s that the runtime mounts. */
    public List<String> volumes() {
        return volumes;
    }

    /** Whether a path lies in a mount that the runtime adds by itself, such as /proc or a {@code VOLUME}. */
    public boolean overlaid(String path) {
        return byRuntime(path) || (tree == null && Lists.any(volumes, top -> UnixPaths.within(top, path)));
    }

    /** The other name of a path in /run or /var/run, which most images link to each other; null for any other path. */
    static @Nullable String alias(String path) {
        return UnixPaths.within("/run", path)
                ? "/var" + path
                : UnixPaths.within("/var/run", path) ? path.substring("/var".length()) : null;
    }

    static boolean byRuntime(String path) {
        return Lists.any(RUNTIME_MOUNTS, top -> UnixPaths.within(top, path));
    }

    /** Null if the image was not read. */
    public @Nullable ImageTree tree() {
        return tree;
    }

    /** With a file that a script has made or changed. Nothing is kept of an image that was not read. */
    public ImageRoot with(String place, Inode inode) {
        return tree == null ? this : new ImageRoot(mount, volumes, tree.with(place, inode));
    }

    /** With a change to a directory and all below it. Under a read-only root, only the {@code VOLUME}s change. */
    public ImageRoot withAll(String directory, UnaryOperator<Inode> change) {
        ImageTree changed = tree;
        for (String place : tree == null || !mount.readOnly() || tree.holder(directory) != null
                ? List.of(directory)
                : Lists.filter(volumes, volume -> UnixPaths.within(directory, volume))) {
            changed = changed == null ? null : changed.withAll(place, change);
        }
        return changed == tree ? this : new ImageRoot(mount, volumes, changed);
    }

    /** The file at a place that none of the pod's mounts holds. */
    FileEntry entry(ImageTree read, String place) {
        String volume = read.holder(place);
        Inode inode = read.inode(place);
        Mount holder = volume == null
                ? mount
                : new Mount(
                        new VolumeMount("", volume, null, false, mount.spec().node()),
                        ANY_IMAGE,
                        "",
                        new VolumeState.Entry(read.inode(volume), null),
                        false);
        return new FileEntry(
                place,
                holder,
                read.missing(place)
                        ? FileEntry.Presence.MISSING
                        : inode.stat().type() == Stat.Type.UNKNOWN
                                ? FileEntry.Presence.POSSIBLE
                                : FileEntry.Presence.PRESENT,
                inode,
                null,
                null);
    }
}
