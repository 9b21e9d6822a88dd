package dev.secperm.fix.cures;

import dev.secperm.evidence.Lists;
import dev.secperm.files.ContainerFiles;
import dev.secperm.files.identity.Identity;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.files.mounts.Mount;
import dev.secperm.files.uses.FileUse;
import dev.secperm.finding.rules.DirectoryUnwritable;
import dev.secperm.knowledge.FileRule;
import dev.secperm.knowledge.ImageName;
import dev.secperm.knowledge.ShellessImages;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import dev.secperm.workload.Container;
import dev.secperm.workload.Pods;
import dev.secperm.workload.Volume;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** An init container with the program's identity copies a mount into memory, and the program gets the copy in its place. */
final class PrivateCopy {

    private static final List<String> IDENTITY =
            List.of("runAsUser", "runAsGroup", "runAsNonRoot", "seLinuxOptions", "seccompProfile");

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
        Pointer mount = file == null ? null : context.mount(file.mount());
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
        String volume = FixContext.freeName(
                mount.volume().name() + "-private",
                Stream.concat(context.report().workload().volumes().stream().map(Volume::name), written("volumes")));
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
        pod = FixContext.splice(
                withInitContainersFirst(pod),
                Pointer.of("spec", "initContainers"),
                0,
                0,
                List.of(initContainer(volume, script, file)));
        return context.edit(
                Edit.Method.PRIVATE_COPY,
                "give container " + files.container().name() + " a private copy of "
                        + (written ? mount.path() : file.path()) + ", which an init container makes in an emptyDir",
                pod,
                mount.backing().label() + " no longer rotates: a change reaches the program only in a new pod",
                script.optional() ? "the volume is optional, but the pod no longer starts without " + file.path() : "",
                ShellessImages.contain(ImageName.parse(image()))
                        ? image() + " is known to have no shell; name an image that has one with --copy-image"
                        : "");
    }

    private Mapping initContainer(String volume, CopyScript script, FileEntry file) {
        return Nodes.mapping(
                "name",
                        FixContext.freeName(
                                "copy-" + mount.volume().name(),
                                Stream.concat(
                                        context.report().workload().containers().stream()
                                                .map(Container::name),
                                        written("initContainers"))),
                "image", context.copyImage() == null ? container.node().get("image") : image(),
                "imagePullPolicy",
                        context.copyImage() == null ? container.node().get("imagePullPolicy") : null,
                "command", List.of("sh", "-ec", script.text()),
                "securityContext", securityContext(file),
                "resources",
                        CopyResources.beside(
                                container.node(), context.report().workload().namespace(), context.snapshot()),
                "volumeMounts",
                        List.of(
                                Nodes.mapping(
                                        "name", mount.volume().name(), "mountPath", CopyScript.FROM, "readOnly", true),
                                Nodes.mapping("name", volume, "mountPath", CopyScript.TO)));
    }

    /** It names no uid unless it must, so that an SCC gives both containers the same one. */
    private Mapping securityContext(FileEntry file) {
        Mapping fields = Mapping.EMPTY;
        for (String field : IDENTITY) {
            fields = fields.with(field, container.context().get(field));
        }
        Identity reader = files.uses().stream()
                .filter(use -> use.path().equals(file.path()))
                .map(FileUse::by)
                .findFirst()
                .orElse(files.identity());
        Long uid = reader.uid();
        if (uid != null
                && uid != 0
                && (reader != files.identity() || (context.copyImage() != null && !reader.uidCertain()))) {
            fields = fields.with("runAsUser", Nodes.of(uid))
                    .with("runAsGroup", reader.gid() == null ? null : Nodes.of(reader.gid()));
        }
        return fields.with("allowPrivilegeEscalation", Nodes.of(false))
                .with("readOnlyRootFilesystem", Nodes.of(true))
                .with("capabilities", Nodes.mapping("drop", List.of("ALL")));
    }

    private String image() {
        return Objects.requireNonNullElse(context.copyImage(), container.node().text("image", ""));
    }

    /** Readers expect the list above {@code containers}. */
    private static Mapping withInitContainersFirst(Mapping pod) {
        Mapping spec = pod.mapping("spec");
        Map<String, Node> fields = new LinkedHashMap<>();
        spec.fields().forEach((name, value) -> {
            if (name.equals("containers") && !spec.fields().containsKey("initContainers")) {
                fields.put("initContainers", Nodes.of(List.of()));
            }
            fields.put(name, value);
        });
        return pod.with("spec", new Mapping(fields, spec.at()));
    }

    private Stream<String> written(String list) {
        return context.pod().mapping("spec").mappings(list).stream().map(item -> item.text("name", ""));
    }
}
