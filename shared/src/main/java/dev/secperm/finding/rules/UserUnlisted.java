package dev.secperm.finding.rules;

import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Evidence;
import dev.secperm.files.ContainerFiles;
import dev.secperm.files.PodFiles;
import dev.secperm.files.access.Access;
import dev.secperm.files.identity.Identity;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.files.uses.FileUse;
import dev.secperm.files.uses.ProgramNeed;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingType;
import dev.secperm.finding.Rule;
import dev.secperm.finding.Severity;
import dev.secperm.image.Image;
import java.util.List;
import java.util.function.Consumer;

/** The uid has no line in the image's {@code /etc/passwd}, or no home that it can write, and something needs one. */
public final class UserUnlisted implements Rule {
    public static final FindingType TYPE = FindingType.of(
                    "user-unlisted",
                    Severity.ERROR,
                    "the uid has no passwd entry or no writable home, and the program needs one")
            .with(FindingType.Trait.RESTS_ON_IDS);

    @Override
    public void check(PodFiles pod, Consumer<Finding> report) {
        for (ContainerFiles container : pod.containers()) {
            Image image = container.image().read();
            if (image == null) {
                continue;
            }
            if (image.uid() == null
                    && container.identity().uid() == null
                    && container.container().runAsUser(pod.workload().security()) == null) {
                report.accept(ofImage(container, image));
            }
            container.needs().stream()
                    .filter(need ->
                            need.kind() == ProgramNeed.Kind.ACCOUNT && unlisted(pod, container, image, need.by()))
                    .limit(1)
                    .forEach(need -> report.accept(ofProgram(container, need)));
            container.uses().stream()
                    .filter(use -> use.need() == FileUse.Need.HOME
                            && container
                                    .mounts()
                                    .judge(use.by(), Access.WRITE, container.targetOf(use))
                                    .denied())
                    .limit(1)
                    .forEach(use -> report.accept(ofHome(container, image, use)));
        }
    }

    /** Whether the uid lacks a passwd entry. CRI-O adds one, unless the process may write /etc/passwd itself. */
    private static boolean unlisted(PodFiles pod, ContainerFiles container, Image image, Identity process) {
        return process.uid() != null
                && image.accounts().withUid(process.uid()) == null
                && (!pod.onOpenShift()
                        || container
                                .can(Access.WRITE, container.mounts().locate("/etc/passwd"))
                                .allowed());
    }

    private static Finding ofImage(ContainerFiles container, Image image) {
        return Finding.of(
                        TYPE,
                        "the container will not start: its image's USER "
                                + image.config().user() + " is not in its /etc/passwd")
                .in(container.container())
                .at(container.container().node().at())
                .because(container.identity().uidCause())
                .because(Cause.derived("the runtime cannot turn that name into a uid"))
                .cure("set runAsUser, or give the image a numeric user: USER 1000");
    }

    private static Finding ofProgram(ContainerFiles container, ProgramNeed need) {
        return Finding.of(
                        TYPE,
                        need.program().name() + " will exit: " + need.by().display()
                                + " is not in the image's /etc/passwd")
                .in(container.container())
                .keyedBy(need.kind())
                .at(container.container().node().at())
                .provided(need.doubts())
                .because(need.by().uidCause())
                .because(Cause.of(
                        "the /etc/passwd of image " + container.container().image() + " has no line for it",
                        Evidence.OBSERVED))
                .because(need.cause())
                .cure(
                        "run as a uid that the image lists, or mount an /etc/passwd that lists this one.\nor add it to the image: RUN echo 'app:x:"
                                + need.by().uid() + ":0::/tmp:/bin/sh' >> /etc/passwd");
    }

    private static Finding ofHome(ContainerFiles container, Image image, FileUse use) {
        FileEntry home = container.targetOf(use);
        return Finding.of(TYPE, use.by().display() + " has no home that it can write")
                .in(container.container())
                .atPath(use.path())
                .keyedBy(use.need())
                .at(container.container().node().at())
                .provided(use.doubts())
                .because(use.cause())
                .because(Cause.derived("its home is " + use.path()
                        + (image.accounts().withUid(use.by().uid()) == null
                                ? ", and the image's /etc/passwd does not list it"
                                : "")))
                .because(
                        home.mount().readOnly()
                                ? List.of(Cause.derived("the root file system is read-only"))
                                : Denial.chain(container, use.by(), Access.WRITE, home))
                .cure("set HOME to a directory that it can write, such as an emptyDir.");
    }
}
