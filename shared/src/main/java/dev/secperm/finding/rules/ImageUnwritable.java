package dev.secperm.finding.rules;

import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Premise;
import dev.secperm.evidence.ShellWords;
import dev.secperm.files.ContainerFiles;
import dev.secperm.files.PodFiles;
import dev.secperm.files.access.Access;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.files.uses.FileUse;
import dev.secperm.finding.Finding;
import dev.secperm.finding.Rule;
import dev.secperm.knowledge.FileRule;
import dev.secperm.workload.UnixPaths;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;

/** The process writes a path of its image, and the root is read-only or the directory is another user's. */
public final class ImageUnwritable implements Rule {
    /** What lies below these is hardly ever a {@code VOLUME}, which containerd would keep writable. */
    private static final List<String> SYSTEM = List.of(
            "/tmp",
            "/run",
            "/var/run",
            "/var/tmp",
            "/var/cache",
            "/bin",
            "/sbin",
            "/lib",
            "/usr/bin",
            "/usr/local/bin");

    @Override
    public void check(PodFiles pod, Consumer<Finding> report) {
        for (ContainerFiles container : pod.containers()) {
            Set<String> reported = new HashSet<>();
            for (FileUse use : ImageWrites.denied(container)) {
                if (reported.add(ImageWrites.directoryOf(container, use))) {
                    report.accept(finding(container, use));
                }
            }
        }
    }

    /** Whether this rule reports a denied write at or above the path. */
    static boolean tellsOf(ContainerFiles container, String path) {
        return Lists.any(
                ImageWrites.denied(container), use -> UnixPaths.within(ImageWrites.directoryOf(container, use), path));
    }

    private static Finding finding(ContainerFiles container, FileUse use) {
        FileEntry directory = container.mounts().locate(ImageWrites.directoryOf(container, use));
        boolean locked = ImageWrites.target(container, use).mount().readOnly();
        FileUse.Check check = use.check();
        Finding.Draft draft = Finding.of(
                        DirectoryUnwritable.TYPE,
                        (check == null ? use.by().display() : check.program().name())
                                + (use.need() == FileUse.Need.REMOVE
                                        ? " cannot remove "
                                        : use.need() == FileUse.Need.ALTER ? " cannot change " : " cannot write ")
                                + use.path()
                                + (locked ? ": the root file system is read-only" : ", which belongs to the image"))
                .in(container.container())
                .atPath(directory.path())
                .at(
                        locked
                                ? Objects.requireNonNull(container
                                                .container()
                                                .securityContext()
                                                .flag("readOnlyRootFilesystem"))
                                        .at()
                                : container.container().node().at())
                .provided(use.doubts())
                .provided(ImageWrites.judge(container, use).conditions())
                .because(use.cause());
        if (locked) {
            boolean known =
                    container.image().usual() != null || container.image().wasRead();
            draft.provided(Premise.NO_IMAGE_VOLUME.unless(
                            known || Lists.any(SYSTEM, top -> UnixPaths.within(top, use.path()))))
                    .because(Cause.written(
                            "no volume is mounted there, and the root is read-only",
                            Objects.requireNonNull(
                                    container.container().securityContext().flag("readOnlyRootFilesystem"))));
        } else {
            draft.because(Denial.chain(container, use.by(), Access.WRITE, ImageWrites.target(container, use)));
        }
        return draft.cure(help(container, use, directory.path(), locked));
    }

    private static String help(ContainerFiles container, FileUse use, String directory, boolean locked) {
        if (use.need() == FileUse.Need.REMOVE) {
            return "copy it instead of moving or removing it. An emptyDir there would hide it.";
        }

        FileUse.Check check = use.check();
        boolean data = container.dataDirectories().contains(use.path())
                || (check != null && !check.rule().is(FileRule.Trait.SCRATCH));
        String mount = data
                ? "mount a claim at " + directory + ", or an emptyDir if the data may be lost."
                : "mount an emptyDir at " + directory
                        + " if the image keeps nothing there that is needed, or write somewhere else.";
        return (check != null && !check.rule().cure().isEmpty() && !locked
                        ? check.rule().cure()
                        : mount)
                + (locked
                        ? ""
                        : "\nor run as the user that the image is made for. On OpenShift that takes an SCC such as nonroot-v2, which `kubectl secperm grant --for scc` binds."
                                + "\nor let the image serve any uid: RUN mkdir -p " + ShellWords.quote(directory)
                                + " && chgrp -R 0 " + ShellWords.quote(directory) + " && chmod -R g=u "
                                + ShellWords.quote(directory));
    }
}
