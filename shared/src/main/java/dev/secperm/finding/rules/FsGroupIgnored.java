package dev.secperm.finding.rules;

import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Lists;
import dev.secperm.files.ContainerFiles;
import dev.secperm.files.PodFiles;
import dev.secperm.files.access.Access;
import dev.secperm.files.access.Stat;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.files.mounts.Mount;
import dev.secperm.files.volumes.Backing;
import dev.secperm.files.volumes.FsGroupHandling;
import dev.secperm.files.volumes.FsGroupPass;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingType;
import dev.secperm.finding.Rule;
import dev.secperm.finding.Severity;
import dev.secperm.manifest.Field;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;

/** The pod counts on fsGroup for storage that takes no notice of it. */
public final class FsGroupIgnored implements Rule {
    public static final FindingType TYPE = FindingType.of(
                    "fsgroup-ignored", Severity.WARNING, "the storage ignores fsGroup or dictates the owner")
            .with(FindingType.Trait.PER_VOLUME, FindingType.Trait.BREAKS_NOTHING, FindingType.Trait.RESTS_ON_IDS);

    @Override
    public void check(PodFiles pod, Consumer<Finding> report) {
        Field<Long> fsGroup = pod.fsGroup();
        if (fsGroup == null) {
            return;
        }
        Set<String> reported = new HashSet<>();
        for (ContainerFiles container : pod.containers()) {
            for (Mount mount : container.mounts().mounts()) {
                FsGroupHandling handling = mount.backing().fsGroup();
                FileEntry top = container.mounts().top(mount);
                if (handling.effect() == FsGroupHandling.Effect.IGNORED
                        && countsOnIt(container, top)
                        && reported.add(mount.volume().name())) {
                    report.accept(Finding.of(
                                    TYPE,
                                    "fsGroup " + fsGroup.display() + " has no effect on "
                                            + mount.backing().label())
                            .severity(toldAsUnwritable(pod, mount.volume().name()) ? Severity.INFO : Severity.WARNING)
                            .about(container, top)
                            .at(fsGroup.at())
                            .provided(handling.conditions())
                            .because(FsGroupPass.asked(fsGroup))
                            .because(handling.because())
                            .because(
                                    mount.whole()
                                            ? List.of()
                                            : List.of(Cause.written(
                                                    "the kubelet makes a subPath that is not there yet, as root",
                                                    Objects.requireNonNull(
                                                            mount.spec().subPath()))))
                            .cure("if the process is denied access, " + handling.cure() + "."));
                }
            }
        }
    }

    /**
     * Whether the process relies on fsGroup for this mount. It does not if it has access anyway, or if it only reads
     * files of the node or of an image volume.
     */
    private static boolean countsOnIt(ContainerFiles container, FileEntry top) {
        Mount mount = top.mount();
        if ((!top.stat().directory() && top.stat().type() != Stat.Type.UNKNOWN)
                || mount.backing().is(Backing.Trait.KERNEL)) {
            return false;
        } else if (!mount.readOnly()) {
            return !container.can(Access.WRITE, top).allowed();
        }
        Backing.Nature nature = mount.backing().nature();
        return mount.backing().readOnly()
                && nature != Backing.Nature.HOST
                && nature != Backing.Nature.PROVIDED
                && !container.can(Access.READ, top).allowed();
    }

    /** Whether directory-unwritable reports this volume already, with the same cause and the same cure. */
    private static boolean toldAsUnwritable(PodFiles pod, String volume) {
        return Lists.any(
                pod.containers(),
                container -> Lists.any(
                        container.mounts().mounts(),
                        mount -> mount.volume().name().equals(volume)
                                && !mount.readOnly()
                                && container
                                        .mounts()
                                        .judge(
                                                container.identity().withoutGuesses(),
                                                Access.WRITE,
                                                container.mounts().top(mount))
                                        .denied()));
    }
}
