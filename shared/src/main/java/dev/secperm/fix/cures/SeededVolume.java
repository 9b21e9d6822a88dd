package dev.secperm.fix.cures;

import dev.secperm.evidence.Lists;
import dev.secperm.files.ContainerFiles;
import dev.secperm.files.access.Access;
import dev.secperm.files.identity.Identity;
import dev.secperm.finding.rules.ImageWrites;
import dev.secperm.image.Image;
import dev.secperm.image.ImageEntry;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.workload.Pods;
import java.util.List;

/** Gives a container a writable copy of a directory of its image, which an init container makes in an emptyDir. */
final class SeededVolume {
    private static final int MOST_FILES = 2000;

    private SeededVolume() {}

    static List<Edit> propose(FixContext context) {
        Pods.Slot container = context.container();
        ContainerFiles files = context.files();
        String directory = context.finding().place().path();
        if (container == null
                || container.ephemeral()
                || files == null
                || directory == null
                || files.image().lacksShell()) {
            return List.of();
        }
        return ImageWrites.denied(files).stream()
                .filter(use -> ImageWrites.directoryOf(files, use).equals(directory)
                        && ImageWrites.mountable(use, directory)
                        && !ImageWrites.takesEmptyDir(files, use)
                        && copyable(files, use.by(), directory))
                .limit(1)
                .map(use -> {
                    String volume = context.freeVolumeName(directory, context.pod());
                    String script = "cp -Rf " + CopyScript.quote(directory + "/.") + " " + CopyScript.TO + "\n";
                    Mapping pod = InitContainers.addFirst(
                            ScratchVolumes.add(context.pod(), container, volume, directory),
                            InitContainers.beside(
                                    context,
                                    container,
                                    "seed-" + volume,
                                    null,
                                    use.by() == files.identity() ? null : use.by(),
                                    script,
                                    List.of(Nodes.mapping("name", volume, "mountPath", CopyScript.TO))));
                    return context.edit(
                            Edit.Method.SEEDED_COPY,
                            "mount an emptyDir at " + directory
                                    + ", which an init container fills with the image's files",
                            pod,
                            "the copies belong to " + use.by().display() + ", which can change them");
                })
                .toList();
    }

    /** The user must be able to read all of it. The top directories are the system's, and hold more than a program writes. */
    private static boolean copyable(ContainerFiles files, Identity user, String directory) {
        Image image = files.image().read();
        List<String> paths =
                image == null || List.of("/etc", "/usr", "/bin", "/lib", "/var").contains(directory)
                        ? null
                        : image.tree(directory, MOST_FILES);
        return image != null
                && paths != null
                && files.mounts().locate(directory).stat().directory()
                && !Lists.any(
                        paths,
                        path -> image.files().entry(path).type() != ImageEntry.Type.LINK
                                && files.mounts().inImage(path)
                                && !files.mounts()
                                        .judge(user, Access.READ, files.mounts().locate(path))
                                        .allowed());
    }
}
