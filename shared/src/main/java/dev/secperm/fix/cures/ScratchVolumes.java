package dev.secperm.fix.cures;

import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Truth;
import dev.secperm.files.ContainerFiles;
import dev.secperm.finding.rules.ImageUnwritable;
import dev.secperm.knowledge.ImageName;
import dev.secperm.knowledge.KnownImage;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import dev.secperm.workload.Pods;
import dev.secperm.workload.UnixPaths;
import dev.secperm.workload.Volume;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Mounts an emptyDir on each directory of the image that a container must write, where that hides nothing that is needed. */
final class ScratchVolumes {
    private ScratchVolumes() {}

    static List<Edit> mount(FixContext context) {
        Pods.Slot container = context.container();
        ContainerFiles files = context.files();
        if (container == null
                || files == null
                || context.finding().place().volume() != null
                || failsOnItsPort(context, files)) {
            return List.of();
        }
        List<String> directories = ImageUnwritable.denied(files).stream()
                .filter(use -> ImageUnwritable.takesEmptyDir(files, use))
                .map(use -> ImageUnwritable.directoryOf(files, use))
                .distinct()
                .toList();
        if (!directories.contains(context.finding().place().path())) {
            return List.of();
        }
        Mapping pod = context.pod();
        for (String directory : directories) {
            String wanted = UnixPaths.relative(directory)
                    .toLowerCase(Locale.ROOT)
                    .replaceAll("[^a-z0-9]+", "-")
                    .replaceAll("^-|-$", "");
            String name = FixContext.freeName(
                    wanted.isEmpty() ? "scratch" : wanted,
                    Stream.concat(
                            context.report().workload().volumes().stream().map(Volume::name),
                            pod.mapping("spec").mappings("volumes").stream().map(volume -> volume.text("name", ""))));
            pod = FixContext.splice(
                    pod,
                    container.path().child("volumeMounts"),
                    Integer.MAX_VALUE,
                    0,
                    List.of(Nodes.mapping("name", name, "mountPath", directory)));
            pod = FixContext.splice(
                    pod,
                    Pointer.of("spec", "volumes"),
                    Integer.MAX_VALUE,
                    0,
                    List.of(Nodes.mapping("name", name, "emptyDir", Mapping.EMPTY)));
        }
        String paths = String.join(" and ", directories);
        return List.of(context.edit(
                Edit.Method.EMPTY_DIR,
                "mount an emptyDir at " + paths,
                pod,
                "it hides whatever the image has in " + paths,
                needsLowPort(files)
                        ? "the image listens on port 80, which only root may open unless the runtime is containerd 2"
                        : ""));
    }

    /** CRI-O keeps the low ports for root, so the cured container would still exit. */
    private static boolean failsOnItsPort(FixContext context, ContainerFiles files) {
        return context.report().files().onOpenShift()
                && needsLowPort(files)
                && !Pods.context(context.pod()).has("sysctls");
    }

    /** A mount in the program's configuration may well name another port. */
    private static boolean needsLowPort(ContainerFiles files) {
        KnownImage known = KnownImage.find(ImageName.parse(files.container().image()));
        return known != null
                && known.needsPort80()
                && files.identity().credentials().isRoot() != Truth.YES
                && !Lists.any(
                        files.mounts().mounts(),
                        mount -> mount.backing().projected() && UnixPaths.within("/etc", mount.path()));
    }
}
