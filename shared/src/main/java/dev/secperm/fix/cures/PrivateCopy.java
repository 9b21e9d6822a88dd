package dev.secperm.fix.cures;

import dev.secperm.evidence.Lists;
import dev.secperm.files.ContainerFiles;
import dev.secperm.files.identity.Identity;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.files.mounts.Mount;
import dev.secperm.files.uses.FileUse;
import dev.secperm.finding.rules.DirectoryUnwritable;
import dev.secperm.knowledge.FileRule;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import dev.secperm.workload.Pods;
import java.util.List;
import java.util.Objects;

/** An init container with the program's identity copies a mount into memory, and the program gets the copy in its place. */
final class PrivateCopy {

    private final FixContext context;
    private final Pods.Slot container;
    private final ContainerFiles files;
    private final Mount mount;

    private PrivateCopy(FixContext context, Pods.Slot container, ContainerFiles files, Mount mount) {
        this.context = context;
        this.container = container;
        this.files = files;
        this.mount = mount;
    }

    static List<Edit> propose(FixContext context) {
        Pods.Slot container = context.container();
        ContainerFiles files = context.files();
        FileEntry file = context.file();
        Pointer mount = context.mount(file);
        if (container == null
                || container.ephemeral()
                || files == null
                || file == null
                || mount == null
                || !file.mount().backing().projected()) {
            return List.of();
        }
        // A copy of a token would expire.
        boolean copyable = file.mount().subPath() != null
                && files.files(file.mount()).stream()
                        .noneMatch(other ->
                                other.projection() != null && other.projection().token());
        return copyable && !holdsData(files, file.mount())
                ? List.of(new PrivateCopy(context, container, files, file.mount()).edit(mount, file))
                : List.of();
    }

    /** A program's data would outgrow the copy, and be lost with the pod. */
    private static boolean holdsData(ContainerFiles files, Mount mount) {
        return Lists.any(
                files.uses(),
                use -> use.need() == FileUse.Need.WRITE
                        && files.fileOf(use).mount() == mount
                        && (use.check() != null
                                ? use.check().rule().is(FileRule.Trait.DIRECTORY)
                                : files.dataDirectories().contains(use.path())));
    }

    private Edit edit(Pointer mountPath, FileEntry file) {
        String volume = context.freeVolumeName(mount.volume().name() + "-private", context.pod());
        CopyScript script = new CopyScript(files, mount, context.finding());
        boolean written = context.finding().type() == DirectoryUnwritable.TYPE;
        Mapping replaced = mountPath
                .mappingIn(context.pod())
                .with("name", Nodes.of(volume))
                .with("subPathExpr", null)
                .with("subPath", script.subPath().isEmpty() ? null : Nodes.of(script.subPath()))
                .with("readOnly", written ? null : Nodes.of(true));
        Mapping pod = FixContext.splice(
                mountPath.set(context.pod(), replaced),
                Pointer.of("spec", "volumes"),
                Integer.MAX_VALUE,
                0,
                List.of(Nodes.mapping(
                        "name", volume, "emptyDir", Nodes.mapping("medium", "Memory", "sizeLimit", "16Mi"))));
        pod = InitContainers.addFirst(pod, initContainer(volume, script, file));
        return context.edit(
                Edit.Method.PRIVATE_COPY,
                "give container " + files.container().name() + " a private copy of "
                        + (written ? mount.path() : file.path()) + ", which an init container makes in an emptyDir",
                pod,
                mount.backing().label() + " no longer rotates: a change reaches the program only in a new pod",
                script.optional() ? "the volume is optional, but the pod no longer starts without " + file.path() : "",
                context.copyLacksShell(files)
                        ? image() + " is known to have no shell; name an image that has one with --copy-image"
                        : "");
    }

    private Mapping initContainer(String volume, CopyScript script, FileEntry file) {
        Identity reader = files.uses().stream()
                .filter(use -> use.path().equals(file.path()))
                .map(FileUse::by)
                .findFirst()
                .orElse(files.identity());
        return InitContainers.beside(
                context,
                container,
                "copy-" + mount.volume().name(),
                context.copyImage(),
                reader == files.identity() && (context.copyImage() == null || !ownUserDecides()) ? null : reader,
                script.text(),
                List.of(
                        Nodes.mapping("name", mount.volume().name(), "mountPath", CopyScript.FROM, "readOnly", true),
                        Nodes.mapping("name", volume, "mountPath", CopyScript.TO)));
    }

    /** Whether the uid comes from the container's image, and so would be another in the copy's. */
    private boolean ownUserDecides() {
        return files.container().runAsUser(context.report().workload().security()) == null;
    }

    private String image() {
        return Objects.requireNonNullElse(context.copyImage(), container.node().text("image", ""));
    }
}
