package dev.secperm.files.volumes;

import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Premise;
import dev.secperm.files.access.Inode;
import dev.secperm.files.access.Mode;
import dev.secperm.files.access.Stat;
import dev.secperm.manifest.Field;
import dev.secperm.snapshot.KubernetesVersion;
import dev.secperm.workload.Volume;
import org.jspecify.annotations.Nullable;

/** An emptyDir: open to all, on the node's disk or in memory. */
final class EmptyDir {
    private static final FsGroupPass.Walk WALK = FsGroupPass.WRITABLE.over("an emptyDir");
    private static final Inode ON_DISK =
            Inode.of(directory(0777), Cause.derived("an emptyDir starts as 0777, owned by root"));
    private static final Inode IN_MEMORY =
            Inode.of(directory(01777), Cause.derived("an emptyDir in memory starts as 1777, owned by root"));

    private EmptyDir() {}

    static VolumeState setUp(Volume volume, @Nullable Field<Long> fsGroup, KubernetesVersion version) {
        String medium = volume.source().text("medium", "");
        Field<Long> mode = version.atLeast(37) ? volume.source().number("mode") : null;
        Inode root;
        if (mode != null && !medium.isEmpty()) {
            root = Inode.unknown(
                    Stat.Type.DIRECTORY,
                    Cause.written(
                            "the kubelet sets this mode before it mounts " + medium + " there, so it may be lost",
                            mode));
        } else if (mode != null && DeclaredMode.valid(mode, volume)) {
            root = Inode.of(
                            directory(mode.value().intValue()),
                            Cause.written("you asked for " + Mode.octal(mode.value()), mode))
                    .assuming(Premise.GATE_ON.of("EmptyDirVolumeMode"));
        } else if (medium.startsWith("HugePages")) {
            root = Inode.of(directory(0755), Cause.assumed("a huge-page emptyDir starts as 0755, owned by root"))
                    .assuming(Premise.USUAL_HUGETLBFS.of());
        } else {
            root = medium.equals("Memory") ? IN_MEMORY : ON_DISK;
        }
        Backing backing =
                Backing.of(Backing.Nature.SCRATCH, "emptyDir " + volume.name(), false, FsGroupHandling.ALWAYS);
        return VolumeState.of(volume, backing, WALK.apply(root, fsGroup), null);
    }

    private static Stat directory(int mode) {
        return Stat.ofRoot(Stat.Type.DIRECTORY, mode);
    }
}
