package dev.secperm.fix.cures;

import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Truth;
import dev.secperm.files.ContainerFiles;
import dev.secperm.files.uses.FileUse;
import dev.secperm.finding.rules.ImageWrites;
import dev.secperm.knowledge.KnownImage;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import dev.secperm.workload.Pods;
import dev.secperm.workload.UnixPaths;
import java.util.List;

/** Mounts an emptyDir on each directory of the image that a container must write, where that hides nothing that is needed. */
final class ScratchVolumes {
    private static final String HOME = "/home/user";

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
        List<String> directories = ImageWrites.denied(files).stream()
                .filter(use -> ImageWrites.takesEmptyDir(files, use))
                .map(use -> ImageWrites.directoryOf(files, use))
                .distinct()
                .toList();
        if (!directories.contains(context.finding().place().path())) {
            return List.of();
        }
        Mapping pod = context.pod();
        for (String directory : directories) {
            pod = add(pod, container, context.freeVolumeName(directory, pod), directory);
        }
        String paths = Lists.inWords(directories);
        return List.of(context.edit(
                Edit.Method.EMPTY_DIR,
                "mount an emptyDir at " + paths,
                pod,
                files.image().wasRead()
                        ? "what is written there lasts only as long as the pod"
                        : "it hides whatever the image has in " + paths,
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
        KnownImage known = files.image().usual();
        return known != null
                && known.needsPort80()
                && files.identity().credentials().isRoot() != Truth.YES
                && !Lists.any(
                        files.mounts().mounts(),
                        mount -> mount.backing().projected() && UnixPaths.within("/etc", mount.path()));
    }

    static List<Edit> home(FixContext context) {
        Pods.Slot container = context.container();
        if (container == null || context.finding().detail() != FileUse.Need.HOME) {
            return List.of();
        }
        Pointer env = container.path().child("env");
        Pointer set = context.item(env, variable -> "HOME".equals(variable.text("name")));
        Mapping pod = FixContext.splice(
                context.pod(),
                env,
                set == null ? Integer.MAX_VALUE : Integer.parseInt(set.last()),
                set == null ? 0 : 1,
                List.of(Nodes.mapping("name", "HOME", "value", HOME)));
        return List.of(context.edit(
                Edit.Method.EMPTY_DIR,
                "set HOME to " + HOME + ", and mount an emptyDir there",
                add(pod, container, context.freeVolumeName("home", pod), HOME),
                "the program no longer finds what the image has in its former home"));
    }

    static Mapping add(Mapping pod, Pods.Slot container, String volume, String directory) {
        return FixContext.splice(
                FixContext.splice(
                        pod,
                        container.path().child("volumeMounts"),
                        Integer.MAX_VALUE,
                        0,
                        List.of(Nodes.mapping("name", volume, "mountPath", directory))),
                Pointer.of("spec", "volumes"),
                Integer.MAX_VALUE,
                0,
                List.of(Nodes.mapping("name", volume, "emptyDir", Mapping.EMPTY)));
    }
}
