package dev.secperm.finding.rules;

import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Judgement;
import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Premise;
import dev.secperm.files.ContainerFiles;
import dev.secperm.files.PodFiles;
import dev.secperm.files.access.Access;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.files.uses.FileUse;
import dev.secperm.finding.Finding;
import dev.secperm.finding.Rule;
import dev.secperm.knowledge.FileRule;
import dev.secperm.knowledge.ImageName;
import dev.secperm.knowledge.KnownImage;
import dev.secperm.workload.UnixPaths;
import java.util.Comparator;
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
    /** An image keeps nothing in these that its program needs. */
    private static final List<String> SCRATCH = List.of("/tmp", "/var/tmp", "/run", "/var/run");

    @Override
    public void check(PodFiles pod, Consumer<Finding> report) {
        for (ContainerFiles container : pod.containers()) {
            Set<String> reported = new HashSet<>();
            for (FileUse use : denied(container)) {
                if (reported.add(directoryOf(container, use))) {
                    report.accept(finding(container, use));
                }
            }
        }
    }

    /** The surest first. */
    public static List<FileUse> denied(ContainerFiles container) {
        List<FileUse> writes = Lists.filter(
                container.uses(),
                use -> use.access() == Access.WRITE && container.mounts().mountOf(use.path()) == null);
        return writes.isEmpty()
                ? writes
                : writes.stream()
                        .filter(use -> judge(container, use).denied())
                        .sorted(Comparator.comparingInt(use -> use.doubts().size()))
                        .toList();
    }

    /** The directory that would have to be writable. */
    public static String directoryOf(ContainerFiles container, FileUse use) {
        String path = use.path();
        FileUse.Check check = use.check();
        for (String above = path; above.length() > 1; above = UnixPaths.parent(above)) {
            if (SCRATCH.contains(above)
                    || container.mounts().locate(above).stat().directory()) {
                return above;
            }
        }
        boolean directory = check == null
                ? use.doubts().contains(Premise.USUAL_IMAGE.of())
                        || use.doubts().contains(Premise.NOT_IN_IMAGE.of(path))
                : check.rule().is(FileRule.Trait.DIRECTORY);
        return directory || UnixPaths.parent(path).equals("/") ? path : UnixPaths.parent(path);
    }

    /** Whether an emptyDir on the directory would hide nothing that is needed, and lose nothing that should last. */
    public static boolean takesEmptyDir(ContainerFiles container, FileUse use) {
        String directory = directoryOf(container, use);
        FileUse.Check check = use.check();
        KnownImage known = KnownImage.find(ImageName.parse(container.container().image()));
        boolean empty = check != null
                ? check.rule().is(FileRule.Trait.SCRATCH)
                : !container.dataDirectories().contains(use.path())
                        && (SCRATCH.contains(directory)
                                || (known != null && known.scratch().contains(directory))
                                || use.doubts().contains(Premise.NOT_IN_IMAGE.of(directory)));
        return empty
                && !directory.equals("/")
                && !Lists.any(
                        container.uses(),
                        other -> other.access() != Access.WRITE
                                && UnixPaths.within(directory, other.path())
                                && !other.path().equals(directory)
                                && container.mounts().mountOf(other.path()) == null
                                && !Lists.any(
                                        container.uses(),
                                        made -> made.need() == FileUse.Need.WRITE
                                                && UnixPaths.within(made.path(), other.path())));
    }

    private static Judgement judge(ContainerFiles container, FileUse use) {
        return container
                .mounts()
                .judge(
                        use.by().withoutGuesses(),
                        Access.WRITE,
                        container.mounts().locate(directoryOf(container, use)));
    }

    private static Finding finding(ContainerFiles container, FileUse use) {
        FileEntry directory = container.mounts().locate(directoryOf(container, use));
        boolean locked = directory.mount().readOnly();
        FileUse.Check check = use.check();
        Finding.Draft draft = Finding.of(
                        DirectoryUnwritable.TYPE,
                        (check == null ? use.by().display() : check.program().name()) + " cannot write " + use.path()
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
                .provided(judge(container, use).conditions())
                .because(use.cause());
        if (locked) {
            boolean known =
                    KnownImage.find(ImageName.parse(container.container().image())) != null;
            draft.provided(Premise.NO_IMAGE_VOLUME.unless(
                            known || Lists.any(SYSTEM, top -> UnixPaths.within(top, use.path()))))
                    .because(Cause.written(
                            "no volume is mounted there, and the root is read-only",
                            Objects.requireNonNull(
                                    container.container().securityContext().flag("readOnlyRootFilesystem"))));
        } else {
            draft.because(Denial.chain(container, use.by(), Access.WRITE, directory));
        }
        return draft.cure(help(container, use, directory.path(), locked));
    }

    private static String help(ContainerFiles container, FileUse use, String directory, boolean locked) {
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
                        : "\nor run as the user that the image is made for. On OpenShift that takes an SCC such as nonroot-v2, which `kubectl secperm grant --for scc` binds.");
    }
}
