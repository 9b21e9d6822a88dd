package dev.secperm.files;

import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Unknown;
import dev.secperm.files.mounts.Mount;
import dev.secperm.files.volumes.Backing;
import dev.secperm.files.volumes.VolumeState;
import dev.secperm.manifest.Field;
import dev.secperm.snapshot.KubernetesVersion;
import dev.secperm.workload.Pods;
import dev.secperm.workload.Workload;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The files of a whole pod. The volumes are as the kubelet sets them up, before any container has run. */
public record PodFiles(
        Workload workload,
        KubernetesVersion version,
        List<VolumeState> volumes,
        List<ContainerFiles> containers,
        List<StartFailure> startFailures,
        @Nullable String stuck,
        List<Unknown> unknowns) {
    public @Nullable Field<Long> fsGroup() {
        return workload.security().fsGroup();
    }

    public PodFiles withContainers(List<ContainerFiles> others) {
        return new PodFiles(workload, version, volumes, others, startFailures, stuck, unknowns);
    }

    /** Whether it is an emptyDir that no other container mounts, so that it is empty when this one starts. */
    public boolean emptyFor(ContainerFiles container, Mount mount) {
        return mount.backing().nature() == Backing.Nature.SCRATCH
                && containers.stream()
                        .noneMatch(other -> other != container
                                && other.container().mounts().stream()
                                        .anyMatch(spec -> spec.volume()
                                                .equals(mount.volume().name())));
    }

    public PodFiles withUnknowns(List<Unknown> more) {
        return new PodFiles(workload, version, volumes, containers, startFailures, stuck, Lists.join(unknowns, more));
    }

    /** A pod that an SCC admitted runs on OpenShift, and so on CRI-O and under SELinux. */
    public boolean onOpenShift() {
        return Pods.onOpenShift(workload.pod());
    }

    public PodFiles stuckIn(@Nullable String reason) {
        return new PodFiles(workload, version, volumes, containers, startFailures, reason, unknowns);
    }
}
