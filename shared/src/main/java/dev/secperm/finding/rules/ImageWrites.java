package dev.secperm.finding.rules;

import dev.secperm.evidence.Judgement;
import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Premise;
import dev.secperm.files.ContainerFiles;
import dev.secperm.files.access.Access;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.files.uses.FileUse;
import dev.secperm.image.Image;
import dev.secperm.image.ImageEntry;
import dev.secperm.knowledge.FileRule;
import dev.secperm.knowledge.KnownImage;
import dev.secperm.workload.UnixPaths;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;

/** Finds the writes to a container's image that are denied, and the directory that a volume would have to cover. */
public final class ImageWrites {
    /** An image keeps nothing in these that its program needs. */
    private static final List<String> SCRATCH = List.of("/tmp", "/var/tmp", "/run", "/var/run");

    private ImageWrites() {}

    /** The writes outside all mounts that are denied, those with the fewest doubts first. */
    public static List<FileUse> denied(ContainerFiles container) {
        List<FileUse> writes = Lists.filter(
                container.uses(),
                use -> use.access() == Access.WRITE
                        && use.need() != FileUse.Need.HOME
                        && container.mounts().mountOf(use.path()) == null);
        return writes.isEmpty()
                ? writes
                : writes.stream()
                        .filter(use -> judge(container, use).denied())
                        .sorted(Comparator.comparingInt(use -> use.doubts().size()))
                        .toList();
    }

    /** The directory that would have to be writable. */
    public static String directoryOf(ContainerFiles container, FileUse use) {
        if (container.image().wasRead()) {
            return inReadImage(container, use);
        }
        String path = use.path();
        FileUse.Check check = use.check();
        for (String above = path; above.length() > 1; above = UnixPaths.parent(above)) {
            if (SCRATCH.contains(above)
                    || container.mounts().locate(above).stat().directory()) {
                return above;
            }
        }
        boolean directory = check == null
                ? use.doubts().contains(Premise.USUAL_IMAGE.of())
                        || use.doubts().contains(Premise.NOT_IN_IMAGE.of(path))
                : check.rule().is(FileRule.Trait.DIRECTORY);
        return directory || UnixPaths.parent(path).equals("/") ? path : UnixPaths.parent(path);
    }

    /** Whether an emptyDir on the directory would hide nothing that is needed, and lose nothing that should last. */
    public static boolean takesEmptyDir(ContainerFiles container, FileUse use) {
        String directory = directoryOf(container, use);
        Image read = container.image().read();
        if (read != null) {
            return mountable(use, directory)
                    && (SCRATCH.contains(directory)
                            ? holdsNoFile(read, directory)
                            : !read.files().entry(directory).exists()
                                    || List.of().equals(read.files().names(directory)));
        }
        return usuallyEmpty(container, use, directory);
    }

    private static boolean usuallyEmpty(ContainerFiles container, FileUse use, String directory) {
        FileUse.Check check = use.check();
        KnownImage known = container.image().usual();
        boolean empty = check != null
                ? check.rule().is(FileRule.Trait.SCRATCH)
                : !container.dataDirectories().contains(use.path())
                        && (SCRATCH.contains(directory)
                                || (known != null && known.scratch().contains(directory))
                                || use.doubts().contains(Premise.NOT_IN_IMAGE.of(directory)));
        return empty
                && !directory.equals("/")
                && !Lists.any(
                        container.uses(),
                        other -> other.access() != Access.WRITE
                                && UnixPaths.within(directory, other.path())
                                && !other.path().equals(directory)
                                && container.mounts().mountOf(other.path()) == null
                                && !Lists.any(
                                        container.uses(),
                                        made -> made.need() == FileUse.Need.WRITE
                                                && UnixPaths.within(made.path(), other.path())));
    }

    /** Who may change a mode or an owner is judged with the change. */
    static Judgement judge(ContainerFiles container, FileUse use) {
        FileEntry target = target(container, use);
        return use.need() == FileUse.Need.ALTER
                        && container.image().wasRead()
                        && !target.mount().readOnly()
                ? Judgement.ALLOWED
                : container.mounts().judge(use.by().withoutGuesses(), Access.WRITE, target);
    }

    static FileEntry target(ContainerFiles container, FileUse use) {
        return container.image().wasRead()
                ? container.targetOf(use)
                : container.mounts().locate(directoryOf(container, use));
    }

    /**
     * The directory to name in an image that was read. It is the path itself if that is removed, or if it is a new
     * directory beside other files, since a volume can then be mounted on it alone.
     */
    private static String inReadImage(ContainerFiles container, FileUse use) {
        FileEntry target = container.targetOf(use);
        String directory = target.stat().directory() ? target.path() : UnixPaths.parent(target.path());
        Image read = Objects.requireNonNull(container.image().read());
        boolean makesDirectory = use.check() == null
                ? use.target() == null || use.need() == FileUse.Need.MKDIR
                : use.check().rule().is(FileRule.Trait.DIRECTORY);
        if (use.need() == FileUse.Need.REMOVE
                || (makesDirectory
                        && !SCRATCH.contains(directory)
                        && !List.of().equals(read.files().names(directory)))) {
            return use.path();
        }
        return directory.equals("/") && !UnixPaths.parent(use.path()).equals(directory)
                ? UnixPaths.parent(use.path())
                : directory.equals("/") ? use.path() : directory;
    }

    /** Whether a volume on the directory would serve the write at all. Nobody can remove a mount point, or chown an emptyDir. */
    public static boolean mountable(FileUse use, String directory) {
        return use.need() != FileUse.Need.REMOVE
                && !directory.equals("/")
                && !(directory.equals(use.path())
                        && use.target() != null
                        && use.need() == FileUse.Need.WRITE
                        && !use.target().path().equals(directory));
    }

    private static boolean holdsNoFile(Image image, String directory) {
        List<String> paths = image.tree(directory, 100);
        return paths != null
                && !Lists.any(
                        paths,
                        path -> image.files().entry(path).type() == ImageEntry.Type.FILE
                                && !UnixPaths.name(path).matches("\\..*|utmp|.*\\.(pid|lock)"));
    }
}
