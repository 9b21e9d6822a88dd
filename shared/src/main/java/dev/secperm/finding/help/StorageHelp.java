package dev.secperm.finding.help;

import dev.secperm.files.ContainerFiles;
import dev.secperm.files.PodFiles;
import dev.secperm.files.identity.Identity;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.files.mounts.Mount;
import dev.secperm.files.volumes.FsGroupHandling;
import dev.secperm.finding.Cure;
import dev.secperm.workload.UnixPaths;
import java.util.stream.Stream;

/** Help for a directory that the process cannot use. It names fsGroup only for storage that would heed one. */
public final class StorageHelp {
    private static final long ANY_GROUP = 1000;

    private StorageHelp() {}

    public static Cure access(PodFiles pod, ContainerFiles container, FileEntry file) {
        FsGroupHandling handling = file.mount().backing().fsGroup();
        if (handling.effect() == FsGroupHandling.Effect.IGNORED) {
            return Cure.of(handling.cure() + ".");
        } else if (handling.effect() == FsGroupHandling.Effect.UNKNOWN) {
            return Cure.of(
                    "ask the storage admin whether this storage honours fsGroup. If it does not, they must give the volume to "
                            + container.identity().display() + ".");
        } else if (pod.fsGroup() == null) {
            String proviso = handling.conditions().isEmpty()
                    ? ""
                    : "; that works if " + String.join(" and ", handling.conditions());
            return setFsGroup(suggestedGroup(container.identity()), proviso);
        }
        return Cure.of(
                "fsGroup is set, but the mode or owner was changed after the mount, or the storage refused the change. Give "
                        + file.path() + " to " + container.identity().display() + " or one of its groups.");
    }

    public static Cure readOnly(Mount mount) {
        if (mount.backing().projected() || mount.volume().volume().type().equals("image")) {
            return Cure.of("mount an emptyDir at "
                    + (mount.top().inode().stat().directory() ? mount.path() : "this file's directory")
                    + " instead, and have an init container copy the files into it.");
        }
        return Cure.of("remove readOnly: true from "
                + (mount.backing().readOnly() ? "volume " + mount.volume().name() : "the mount")
                + ", or write somewhere else.");
    }

    /** A program that must own its directory cannot have a volume's root, which fsGroup does not give away. */
    public static String subdirectory(FileEntry directory) {
        return "point the program at a subdirectory, such as " + UnixPaths.join(directory.path(), "data")
                + ": it makes that itself, and so owns it.";
    }

    static Cure setFsGroup(long group, String more) {
        return new Cure(
                Cure.Change.SET_FS_GROUP, "set fsGroup: " + group + " in the pod's securityContext" + more + ".");
    }

    static long suggestedGroup(Identity identity) {
        return Stream.of(identity.gid(), identity.uid())
                .filter(id -> id != null && id > 0)
                .findFirst()
                .orElse(ANY_GROUP);
    }
}
