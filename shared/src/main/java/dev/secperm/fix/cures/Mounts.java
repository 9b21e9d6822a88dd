package dev.secperm.fix.cures;

import dev.secperm.evidence.Lists;
import dev.secperm.files.ContainerFiles;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.files.mounts.Mount;
import dev.secperm.files.volumes.Backing;
import dev.secperm.files.volumes.Projection;
import dev.secperm.finding.rules.DataNotPersisted;
import dev.secperm.finding.rules.ProgramRefuses;
import dev.secperm.knowledge.FileRule;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import dev.secperm.workload.Pods;
import dev.secperm.workload.UnixPaths;
import dev.secperm.workload.Volume;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Changes how a volume is mounted. */
final class Mounts {
    private Mounts() {}

    /** A file that is mounted by itself is no link, and lies in the image's directory instead of the volume's root. */
    static List<Edit> fileByFile(FixContext context) {
        FileEntry file = context.file();
        ContainerFiles files = context.files();
        Pointer mount = context.mount(file);
        if (file == null
                || files == null
                || mount == null
                || file.projection() == null
                || !file.mount().whole()
                || file.mount().holdsToken()
                || file.path().contains("*")
                || context.finding().type() != ProgramRefuses.TYPE) {
            return List.of();
        }
        List<Mapping> mounts = files.files(file.mount()).stream()
                .filter(other -> other.projection() != null && !other.path().endsWith("*"))
                .map(other -> mount.mappingIn(context.pod())
                        .with("mountPath", Nodes.of(other.path()))
                        .with("subPath", Nodes.of(file.mount().inVolume(other.path()))))
                .toList();
        String label = file.mount().backing().label();
        return List.of(context.edit(
                Edit.Method.MOUNTS,
                "mount the file by itself, with subPath: " + file.mount().inVolume(file.path()),
                FixContext.splice(context.pod(), mount.parent(), Integer.parseInt(mount.last()), 1, mounts),
                "changes to " + label + " reach the container only when it restarts",
                file.mount().volume().unnamed() == null
                        ? ""
                        : "any other key of " + label + " needs a mount of its own"));
    }

    static List<Edit> forgottenSubPath(FixContext context) {
        FileEntry file = context.file();
        Pointer mount = context.mount(file);
        if (file == null
                || mount == null
                || !file.mount().namedLikeItsFile()
                || file.mount().holdsToken()) {
            return List.of();
        }
        String name = UnixPaths.name(file.path());
        return List.of(context.edit(
                Edit.Method.MOUNTS,
                "add subPath: " + name + " to the mount",
                mount.child("subPath").set(context.pod(), Nodes.of(name)),
                "changes to " + file.mount().backing().label() + " reach the container only when it restarts"));
    }

    static List<Edit> writable(FixContext context) {
        FileEntry file = context.file();
        Pointer mount = context.mount(file);
        if (file == null
                || mount == null
                || file.mount().backing().readOnly()
                || file.mount().backing().nature() == Backing.Nature.HOST) {
            return List.of();
        }
        return List.of(context.edit(
                Edit.Method.WRITABLE,
                "remove readOnly: true from the mount",
                mount.child("readOnly").set(context.pod(), null),
                "the container can change everything in " + file.mount().path()));
    }

    /** Replaces a mount and the file mounted inside it by one projected volume. */
    static List<Edit> intoOneVolume(FixContext context) {
        FileEntry file = context.file();
        ContainerFiles files = context.files();
        Mount outer = file == null || files == null ? null : files.mounts().around(file.mount());
        if (file == null || outer == null || !file.mountPoint()) {
            return List.of();
        }
        Pointer innerMount = context.mount(file);
        Pointer outerVolume = context.volume(outer.volume().name());
        Projection projection = file.projection();
        Volume inner = file.mount().volume().volume();
        Volume around = outer.volume().volume();
        if (innerMount == null
                || outerVolume == null
                || projection == null
                || !List.of("secret", "configMap").contains(inner.type())) {
            return List.of();
        }
        Mapping item = Nodes.mapping(
                "key",
                Objects.toString(projection.key(), file.mount().subPath()),
                "path",
                outer.inVolume(file.path()),
                "mode",
                projection.declared() == null ? 0644 : projection.declared().value());
        List<Mapping> had = around.type().equals("projected")
                ? around.source().mappings("sources")
                : List.of(asProjection(around, around.source().get("items")));
        Mapping added = asProjection(inner, Nodes.of(List.of(item)));
        // The fix for another container may have added it.
        List<Mapping> sources = Lists.any(had, source -> Nodes.same(source, added)) ? had : Lists.plus(had, added);
        Mapping pod = outerVolume.set(
                context.pod(),
                Nodes.mapping(
                        "name",
                        around.name(),
                        "projected",
                        Nodes.mapping("defaultMode", around.source().get("defaultMode"), "sources", sources)));
        return List.of(context.edit(
                Edit.Method.MOUNTS,
                "put both into one projected volume at " + outer.path(),
                withoutIdleVolume(context, innerMount.set(pod, null), inner.name()),
                "every container that mounts volume " + around.name() + " gets the file too"));
    }

    /** Removes the volume unless a container still mounts it, even one that admission adds. */
    private static Mapping withoutIdleVolume(FixContext context, Mapping pod, String name) {
        List<Pods.Slot> written = Pods.containers(pod);
        boolean mounted = Lists.any(
                        written,
                        slot -> Lists.any(
                                slot.node().mappings("volumeMounts"),
                                mount -> mount.name("name", "").equals(name)))
                || context.report().files().containers().stream()
                        .map(ContainerFiles::container)
                        .filter(other -> !Lists.any(written, slot -> slot.name().equals(other.name())))
                        .anyMatch(other -> Lists.any(
                                other.mounts(), mount -> mount.volume().equals(name)));
        Pointer volume = context.volume(name);
        return mounted || volume == null ? pod : volume.set(pod, null);
    }

    private static Mapping asProjection(Volume volume, @Nullable Node items) {
        Mapping source = volume.source();
        return Nodes.mapping(
                volume.type(),
                Nodes.mapping(
                        "name",
                        source.get(source.has("secretName") ? "secretName" : "name"),
                        "optional",
                        source.get("optional"),
                        "items",
                        items));
    }

    /** Under this name the kubelet sees that the token's mount lies inside, and makes its mount point. */
    static List<Edit> belowVarRun(FixContext context) {
        FileEntry file = context.file();
        Pointer mount = context.mount(file);
        return file == null
                        || mount == null
                        || !file.mountPoint()
                        || !file.mount().backing().projected()
                        || !UnixPaths.within("/run", file.path())
                ? List.of()
                : List.of(context.edit(
                        Edit.Method.MOUNTS,
                        "mount it at /var" + file.path() + ", which is the same directory",
                        mount.child("mountPath").set(context.pod(), Nodes.of("/var" + file.path()))));
    }

    static List<Edit> whereTheDataIs(FixContext context) {
        FileEntry file = context.file();
        ContainerFiles files = context.files();
        Pods.Slot container = context.container();
        Pointer mount = context.mount(file);
        if (file == null
                || files == null
                || container == null
                || mount == null
                || !(context.finding().detail() instanceof DataNotPersisted.Home home)) {
            return List.of();
        }
        String title = "mount " + file.mount().backing().label() + " at " + home.path();
        String copyOut = "data that a running container holds must be copied out first";
        UnaryOperator<Mapping> moved = pod -> mount.child("mountPath").set(pod, Nodes.of(home.path()));
        FileRule rule = DataNotPersisted.refusingRoot(files, file.mount(), home.path());
        if (rule == null) {
            return List.of(context.edit(
                    Edit.Method.MOUNTS,
                    title,
                    moved.apply(context.pod()),
                    copyOut + ", and what is on the volume moves to the new path"));
        }
        String why = ", since the volume's root may hold lost+found";
        String below = DataDirectory.below(rule.locator(), home.path());
        String name = UnixPaths.name(below);
        String risk = copyOut + ", and the program starts empty unless its data is in the volume's directory " + name;
        Edit bySubPath = context.edit(
                Edit.Method.MOUNTS,
                title + " with subPath: " + name + why,
                mount.child("subPath").set(moved.apply(context.pod()), Nodes.of(name)),
                risk);
        // A directory that the program makes is its own, where one that the kubelet makes is root's.
        Mapping pointed = DataDirectory.pointedBelow(context, container, rule.locator(), home.path());
        return pointed == context.pod()
                ? List.of(bySubPath)
                : List.of(
                        context.edit(
                                Edit.Method.MOUNTS,
                                title + " and point the program at " + below + why,
                                moved.apply(pointed),
                                risk),
                        bySubPath);
    }
}
