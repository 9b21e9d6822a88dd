package dev.secperm.finding.help;

import dev.secperm.files.ContainerFiles;
import dev.secperm.files.PodFiles;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.files.volumes.FsGroupHandling;
import dev.secperm.finding.Advice;

/** Advice for a directory that the process cannot use, where the cure lies outside the manifest. */
public final class StorageHelp {
    private StorageHelp() {}

    public static Advice access(PodFiles pod, ContainerFiles container, FileEntry file) {
        FsGroupHandling handling = file.mount().backing().fsGroup();
        if (handling.effect() == FsGroupHandling.Effect.IGNORED) {
            return Advice.of(handling.cure() + ".");
        } else if (handling.effect() == FsGroupHandling.Effect.UNKNOWN) {
            return Advice.of(
                    "ask the storage admin whether this storage honours fsGroup. If it does not, they must give the volume to "
                            + container.identity().display() + ".");
        } else if (pod.fsGroup() == null) {
            return new Advice(Advice.Change.SET_FS_GROUP, "");
        }
        return Advice.of(
                "fsGroup is set, but the mode or owner was changed after the mount, or the storage refused the change. Give "
                        + file.path() + " to " + container.identity().display() + " or one of its groups.");
    }
}
