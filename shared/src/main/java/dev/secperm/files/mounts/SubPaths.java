package dev.secperm.files.mounts;

import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Evidence;
import dev.secperm.evidence.Premise;
import dev.secperm.evidence.Truth;
import dev.secperm.files.access.Inode;
import dev.secperm.files.access.Mode;
import dev.secperm.files.access.Stat;
import dev.secperm.files.volumes.Backing;
import dev.secperm.files.volumes.VolumeState;
import dev.secperm.manifest.Field;
import dev.secperm.manifest.Placeholders;
import dev.secperm.workload.UnixPaths;
import dev.secperm.workload.VolumeMount;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Decides what a mount shows: the volume's root, something in it, or a directory made for a missing subPath. */
final class SubPaths {
    private SubPaths() {}

    static Mount mount(VolumeMount spec, VolumeState volume, UnaryOperator<String> expand) {
        Field<String> field = spec.subPath();
        if (field == null) {
            return new Mount(spec, volume, "", new VolumeState.Entry(volume.root(), null), false);
        }
        String text = field.name().equals("subPathExpr") ? expand.apply(field.value()) : field.value();
        String subPath = (field.name().equals("subPathExpr") && text.contains("$(")) || Placeholders.in(text)
                ? null
                : UnixPaths.relative(text);
        if (subPath != null && volume.backing().projected()) {
            subPath = withoutDataLink(subPath);
        }
        VolumeState.Entry existing = subPath == null ? null : volume.entries().get(subPath);
        if (existing != null) {
            return new Mount(spec, volume, subPath, existing, false);
        }
        if ("".equals(subPath)) {
            return new Mount(spec, volume, "", new VolumeState.Entry(volume.root(), null), false);
        }
        return volume.backing().projected()
                ? unlistedKey(spec, volume, subPath, field)
                : unlistedDirectory(spec, volume, subPath, field);
    }

    /** The kubelet keeps the files behind the link {@code ..data}, and links each name to its file there. */
    static String withoutDataLink(String path) {
        return Objects.requireNonNullElse(UnixPaths.below("..data", path), path);
    }

    private static Mount unlistedKey(
            VolumeMount spec, VolumeState volume, @Nullable String subPath, Field<String> field) {
        VolumeState.Entry unnamed = volume.unnamed();
        if (subPath == null) {
            Inode unknown = Inode.unknown(
                    Stat.Type.UNKNOWN, Cause.written("the subPath is not known until the pod runs", field));
            return new Mount(spec, volume, null, new VolumeState.Entry(unknown, null), false);
        } else if (unnamed != null && !subPath.contains("/")) {
            Cause named = Cause.written(
                            "the subPath names a key of " + volume.backing().label(), field)
                    .graded(Evidence.ASSUMED);
            return new Mount(
                    spec,
                    volume,
                    subPath,
                    new VolumeState.Entry(unnamed.inode().because(List.of(named)), unnamed.projection()),
                    false);
        }
        return new Mount(spec, volume, subPath, new VolumeState.Entry(made(volume, field), null), true);
    }

    private static Mount unlistedDirectory(
            VolumeMount spec, VolumeState volume, @Nullable String subPath, Field<String> field) {
        Inode top = made(volume, field);
        if (volume.unnamed() != null && volume.backing().nature() != Backing.Nature.FIXED) {
            // It may be there already, and then only what the fsGroup pass did to it is known.
            Cause cause = Cause.written("the subPath is taken to be a directory like the volume's root", field)
                    .graded(Evidence.ASSUMED);
            Long owner = volume.root().stat().uid();
            // One that the kubelet has to make belongs to root, whoever has the volume's root.
            top = owner == null || owner == 0
                    ? volume.root()
                            .change(stat -> new Stat(Stat.Type.DIRECTORY, stat.mode(), stat.uid(), stat.gid()), cause)
                    : top.obscure(
                                    stat -> new Stat(
                                            Stat.Type.DIRECTORY,
                                            stat.mode(),
                                            null,
                                            inheritedGroup(volume.root().stat(), null)),
                                    Cause.derived("if it is there already, it keeps its owner"))
                            .perhaps(Premise.NOT_ON_VOLUME.of(field.value()), top.stat());
        } else if (volume.writer() != null) {
            top = top.assuming(Premise.NOT_MADE_FIRST.of(volume.writer(), field.value()));
        }
        return new Mount(spec, volume, subPath, new VolumeState.Entry(top, null), false);
    }

    private static Inode made(VolumeState volume, Field<String> field) {
        if (volume.backing().nature() == Backing.Nature.FIXED) {
            return volume.root();
        }
        Cause cause = Cause.written(
                "the subPath is not there, so the kubelet makes a directory with the mode of the volume's root", field);
        return volume.root()
                .change(
                        root -> new Stat(Stat.Type.DIRECTORY, root.mode(), 0L, inheritedGroup(root, 0L)),
                        cause.graded(Evidence.DERIVED));
    }

    /** The group of something new in a directory: the directory's if that is setgid, else its maker's. */
    static @Nullable Long inheritedGroup(Stat directory, @Nullable Long makersGroup) {
        return switch (directory.mode().hasAll(Mode.SETGID)) {
            case YES -> directory.gid();
            case NO -> makersGroup;
            case UNKNOWN -> Objects.equals(directory.gid(), makersGroup) ? makersGroup : null;
        };
    }

    /** A directory that the runtime makes in this one, on the way to a mount. */
    static Stat madeByRuntime(Stat parent) {
        Truth setgid = parent.mode().hasAll(Mode.SETGID);
        return new Stat(
                Stat.Type.DIRECTORY,
                setgid == Truth.UNKNOWN
                        ? Mode.of(0755).forget(Mode.SETGID)
                        : Mode.of(setgid == Truth.YES ? 02755 : 0755),
                0L,
                inheritedGroup(parent, 0L));
    }
}
