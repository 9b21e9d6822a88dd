package dev.secperm.finding.rules;

import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Premise;
import dev.secperm.files.ContainerFiles;
import dev.secperm.files.PodFiles;
import dev.secperm.files.access.Stat;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.files.mounts.Mount;
import dev.secperm.files.volumes.Backing;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingType;
import dev.secperm.finding.Rule;
import dev.secperm.finding.Severity;
import dev.secperm.workload.PodStatus;
import dev.secperm.workload.UnixPaths;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One mount lies inside another, and either its mount point cannot be made or it hides the outer volume's files. */
public final class MountConflict implements Rule {
    public static final FindingType TYPE = FindingType.of(
            "mount-conflict", Severity.ERROR, "a mount inside another cannot be made, or hides its files");

    @Override
    public void check(PodFiles pod, Consumer<Finding> report) {
        for (ContainerFiles container : pod.containers()) {
            for (Mount mount : container.mounts().mounts()) {
                Mount outer = container.mounts().around(mount);
                FileEntry top = container.mounts().top(mount);
                if (!PodStatus.started(pod.workload(), container.container())) {
                    Optional.ofNullable(unmakeable(pod, container, mount)).ifPresent(report);
                }
                Optional.ofNullable(outer == null ? null : hiding(container, outer, mount))
                        .ifPresent(report);
                if (outer != null
                        && outer.backing().projected()
                        && outer.whole()
                        && top.stat().type() == Stat.Type.FILE
                        && top.predicted() == null) {
                    report.accept(Finding.of(
                                    TYPE,
                                    "the container will not start: the file " + mount.path() + " is mounted inside "
                                            + outer.backing().label())
                            .about(container, top)
                            .at(mount.spec().node().at())
                            .because(mounted(outer))
                            .because(
                                    Cause.derived(
                                            "the kubelet makes every mount point inside such a volume a directory, and a file cannot be mounted on one"))
                            .cure("mount the file outside that directory."));
                }
            }
        }
    }

    /** The kubelet makes mount points only in projected volumes, and compares paths as text. Any other is left to the runtime. */
    private static @Nullable Finding unmakeable(PodFiles pod, ContainerFiles container, Mount inner) {
        Mount direct = container.mounts().around(inner);
        String alias = direct == null ? container.mounts().alias(inner.path()) : null;
        Mount outer = alias == null ? direct : container.mounts().mountAbove(alias);
        String path = alias == null ? inner.path() : alias;
        if (outer == null
                || !outer.readOnly()
                || outer.path().equals(path)
                || (alias == null && outer.backing().projected())
                || mayExist(pod, container, outer, inner, path)) {
            return null;
        }
        boolean empty = outer.backing().projected() || outer.backing().nature() == Backing.Nature.SCRATCH;
        return Finding.of(
                        TYPE,
                        "the container will not start: the mount point " + inner.path()
                                + " cannot be made inside the read-only mount at " + outer.path())
                .about(container, container.mounts().top(outer))
                .keyedBy(inner.path())
                .at(outer.spec().node().at())
                .provided(Premise.VAR_RUN_IS_LINK.unless(
                        alias == null || container.image().wasRead()))
                .provided(Premise.NOT_THERE_YET.unless(empty, path))
                .because(mounted(inner))
                .because(outer.whyReadOnly())
                .because(
                        Cause.derived(
                                alias == null
                                        ? "the runtime must make the mount point, unless it is there"
                                        : "the kubelet does not see that one path lies in the other, so the runtime must make the mount point"))
                .cure(
                        inner.holdsToken()
                                ? "mount the volume elsewhere, or set automountServiceAccountToken: false if the pod needs no token."
                                : "mount one of them elsewhere, make the directory beforehand, or let the outer mount be writable.");
    }

    private static boolean mayExist(PodFiles pod, ContainerFiles container, Mount outer, Mount inner, String path) {
        String below = Objects.requireNonNull(UnixPaths.below(outer.path(), path));
        if (outer.backing().nature() == Backing.Nature.SCRATCH) {
            return Lists.any(
                    pod.containers(),
                    other -> other != container
                            && Lists.any(
                                    other.mounts().mounts(),
                                    mount -> mount.volume()
                                                    .name()
                                                    .equals(outer.volume().name())
                                            && !mount.readOnly()));
        } else if (outer.backing().nature() == Backing.Nature.HOST) {
            return outer.backing().is(Backing.Trait.KERNEL)
                    || (inner.backing().nature() == Backing.Nature.HOST
                            && hostPath(inner).equals(UnixPaths.join(hostPath(outer), below)));
        }
        return outer.volume().entries().containsKey(below);
    }

    private static String hostPath(Mount mount) {
        return UnixPaths.absolute(mount.volume().volume().source().text("path", ""));
    }

    /** For the inner mount the kubelet makes a real directory, and then never makes the link of that name to the items. */
    private static @Nullable Finding hiding(ContainerFiles container, Mount outer, Mount inner) {
        List<String> hidden = container.mounts().hiddenBy(outer, inner);
        if (hidden.isEmpty()) {
            return null;
        }
        FileEntry first = container.mounts().locate(hidden.get(0));
        boolean needed = Lists.any(container.uses(), use -> use.certain() && hidden.contains(use.path()));
        return Finding.of(
                        TYPE,
                        Names.of(hidden) + " will not exist: the mount at " + inner.path() + " hides "
                                + (hidden.size() == 1 ? "it" : "them"))
                .severity(needed ? Severity.ERROR : Severity.WARNING)
                .about(container, first)
                .at(inner.spec().node().at())
                .because(mounted(outer))
                .because(
                        Cause.derived(
                                "the kubelet makes real directories for the inner mount, and then no link to the items in the same directory"))
                .cure("mount " + inner.backing().label()
                        + " outside that directory, or put both into one projected volume.");
    }

    private static Cause mounted(Mount mount) {
        return Cause.written(
                mount.backing().label() + " is mounted at " + mount.path(),
                mount.spec().node().at());
    }
}
