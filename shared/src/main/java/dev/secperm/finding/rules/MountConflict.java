package dev.secperm.finding.rules;

import dev.secperm.evidence.Cause;
import dev.secperm.files.ContainerFiles;
import dev.secperm.files.PodFiles;
import dev.secperm.files.access.Stat;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.files.mounts.Mount;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingType;
import dev.secperm.finding.Rule;
import dev.secperm.finding.Severity;
import java.util.function.Consumer;

/** A single file is mounted inside a projected mount, where the kubelet has made a directory for it. */
public final class MountConflict implements Rule {
    public static final FindingType TYPE = FindingType.of(
            "mount-conflict", Severity.ERROR, "a single file is mounted inside a secret or configMap mount");

    @Override
    public void check(PodFiles pod, Consumer<Finding> report) {
        for (ContainerFiles container : pod.containers()) {
            for (Mount mount : container.mounts().mounts()) {
                Mount outer = container.mounts().around(mount);
                FileEntry top = container.mounts().top(mount);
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
                            .because(Cause.written(
                                    outer.backing().label() + " is mounted at " + outer.path(),
                                    outer.spec().node().at()))
                            .because(
                                    Cause.derived(
                                            "the kubelet makes every mount point inside such a volume a directory, and a file cannot be mounted on one"))
                            .cure("mount the file outside that directory."));
                }
            }
        }
    }
}
