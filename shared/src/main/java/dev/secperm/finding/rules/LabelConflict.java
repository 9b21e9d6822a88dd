package dev.secperm.finding.rules;

import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Evidence;
import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Premise;
import dev.secperm.files.PodFiles;
import dev.secperm.files.SeLinuxLabels;
import dev.secperm.files.volumes.Backing;
import dev.secperm.files.volumes.VolumeState;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingType;
import dev.secperm.finding.Rule;
import dev.secperm.finding.Severity;
import dev.secperm.manifest.Field;
import dev.secperm.manifest.Mapping;
import dev.secperm.snapshot.Snapshot;
import dev.secperm.workload.UnixPaths;
import dev.secperm.workload.Workload;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where SELinux is enforced, labels keep the pod from a volume. Only a pod that has SELinux options is judged. */
public final class LabelConflict {
    public static final FindingType TYPE = FindingType.of(
                    "label-conflict",
                    Severity.WARNING,
                    "where SELinux is enforced, the labels keep the pod from its volume")
            .with(FindingType.Trait.PER_VOLUME);

    private LabelConflict() {}

    /** Unlike a {@link Rule}, it looks at other pods. */
    public static List<Finding> of(PodFiles pod, Snapshot snapshot) {
        Workload workload = pod.workload();
        if (!Lists.any(
                workload.containers(), container -> SeLinuxLabels.options(workload, container) != Mapping.EMPTY)) {
            return List.of();
        }
        return pod.volumes().stream()
                .map(volume -> volume.backing().nature() == Backing.Nature.HOST
                        ? ofHostPath(pod, volume)
                        : ofShared(pod, volume, snapshot))
                .filter(Objects::nonNull)
                .toList();
    }

    private static @Nullable Finding ofHostPath(PodFiles pod, VolumeState volume) {
        boolean written = pod.containers().stream()
                .anyMatch(files -> SeLinuxLabels.confined(pod.workload(), files.container())
                        && SeLinuxLabels.options(pod.workload(), files.container())
                                .text("type", "container_t")
                                .equals("container_t")
                        && Lists.any(
                                files.mounts().mounts(),
                                mount -> mount.volume().name().equals(volume.name()) && !mount.readOnly()));
        return !written || !volume.volume().type().equals("hostPath")
                ? null
                : Finding.of(
                                TYPE,
                                "a confined container may be denied "
                                        + volume.backing().label() + ", whatever the modes allow")
                        .onVolume(volume.name())
                        .at(volume.volume().source().at())
                        .provided(Premise.SELINUX_ENFORCED.of())
                        .because(Cause.written(
                                        "a hostPath is never relabelled for the pod",
                                        volume.volume().source().at())
                                .graded(Evidence.DERIVED))
                        .cure(
                                "have the directory labelled container_file_t on the node, or use a local PersistentVolume, which is relabelled.");
    }

    private static @Nullable Finding ofShared(PodFiles pod, VolumeState volume, Snapshot snapshot) {
        Backing backing = volume.backing();
        if (backing.is(Backing.Trait.NFS)
                || backing.nature() == Backing.Nature.FIXED
                || (backing.readOnly() && !backing.projected())) {
            return null;
        }
        List<SeLinuxLabels.Use> own = SeLinuxLabels.of(pod.workload(), volume.volume());
        SeLinuxLabels.Use mine =
                own.stream().filter(use -> use.level() != null).findFirst().orElse(null);
        if (mine == null) {
            return null;
        }
        boolean labelled = backing.is(Backing.Trait.MOUNTED_WITH_LABEL);
        // On OpenShift, a template that names no level gets the namespace's.
        Predicate<SeLinuxLabels.Use> assigned = use -> use.level() == null && pod.onOpenShift();
        Predicate<SeLinuxLabels.Use> clashes = other -> !assigned.test(other) && clash(mine, other, labelled);
        return Stream.concat(
                        own.stream().filter(clashes),
                        SeLinuxLabels.others(pod.workload(), volume.volume(), snapshot, clashes))
                .findFirst()
                .map(other -> finding(volume, mine, other, labelled && !(mine.recursive() && other.recursive())))
                .orElse(null);
    }

    private static boolean clash(SeLinuxLabels.Use mine, SeLinuxLabels.Use other, boolean labelled) {
        if (labelled && !(mine.recursive() && other.recursive())) {
            return !mine.sameLevel(other) || mine.recursive() != other.recursive();
        }
        return !mine.sameLevel(other)
                && (UnixPaths.within(mine.subPath(), other.subPath())
                        || UnixPaths.within(other.subPath(), mine.subPath()));
    }

    private static Finding finding(
            VolumeState volume, SeLinuxLabels.Use mine, SeLinuxLabels.Use other, boolean labelled) {
        Field<String> level = Objects.requireNonNull(mine.level());
        Field<String> theirs = other.level();
        boolean samePod = other.owner().ref().equals(mine.owner().ref());
        String rival =
                samePod ? "container " + other.container() : other.owner().ref().display();
        return Finding.of(
                        TYPE,
                        volume.backing().label() + " is shared with " + rival + ", which has another SELinux "
                                + (mine.sameLevel(other) ? "change policy" : "level"))
                .onVolume(volume.name())
                .at(level.at())
                .provided(Premise.SELINUX_ENFORCED.of())
                .provided(Premise.SAME_NODE.unless(samePod || !labelled))
                .because(Cause.written("container " + mine.container() + " has level " + level.value(), level))
                .because(
                        theirs == null
                                ? Cause.derived(rival + " names no level, and so gets one of its own")
                                : Cause.written(rival + " has level " + theirs.value(), theirs)
                                        .in(other.owner().ref()))
                .because(Cause.derived(
                        labelled
                                ? "a node mounts this volume with one label, and does not give it to a pod that needs another"
                                : "each start relabels the files for its own level, and so locks the other out"))
                .cure("give all pods and containers on this volume one seLinuxOptions.level"
                        + (labelled
                                ? " and one seLinuxChangePolicy. Where they use different subPaths, seLinuxChangePolicy: Recursive on all of them works too."
                                : ", or a subPath each."));
    }
}
