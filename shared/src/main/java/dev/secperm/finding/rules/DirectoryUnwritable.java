package dev.secperm.finding.rules;

import dev.secperm.evidence.Evidence;
import dev.secperm.evidence.Judgement;
import dev.secperm.files.ContainerFiles;
import dev.secperm.files.PodFiles;
import dev.secperm.files.access.Access;
import dev.secperm.files.identity.Identity;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.files.mounts.Mount;
import dev.secperm.files.uses.FileUse;
import dev.secperm.finding.Cure;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingType;
import dev.secperm.finding.Rule;
import dev.secperm.finding.Severity;
import dev.secperm.finding.help.StorageHelp;
import dev.secperm.knowledge.Demand;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The process cannot write a writable mount, or needs to write a read-only one. */
final class DirectoryUnwritable implements Rule {
    @Override
    public FindingType type() {
        return FindingType.DIRECTORY_UNWRITABLE;
    }

    @Override
    public void check(PodFiles pod, Consumer<Finding> report) {
        for (ContainerFiles container : pod.containers()) {
            Set<String> reported = new HashSet<>();
            for (FileUse use : container.uses()) {
                Finding finding = ofUse(pod, container, use);
                if (finding != null
                        && reported.add(container.fileOf(use).mount().path())) {
                    report.accept(finding);
                }
            }
            for (Mount mount : container.mounts().mounts()) {
                Finding finding =
                        mount.readOnly() || reported.contains(mount.path()) ? null : ofMount(pod, container, mount);
                if (finding != null) {
                    report.accept(finding);
                }
            }
        }
    }

    private @Nullable Finding ofUse(PodFiles pod, ContainerFiles container, FileUse use) {
        FileUse.Check check = use.check();
        boolean changes = use.need() == FileUse.Need.WRITE || use.need() == FileUse.Need.ALTER;
        if (!changes || !use.certain() || (check != null && check.chowned())) {
            return null;
        }
        FileEntry file = container.fileOf(use);
        String who = check == null ? use.by().display() : check.program().name();
        String what = check == null ? file.path() : check.role();
        if (file.mount().readOnly()) {
            return Finding.of(
                            type(),
                            who + " cannot " + (use.need() == FileUse.Need.ALTER ? "change " : "write ") + what
                                    + ": the mount is read-only")
                    .about(container, file)
                    .at(file.mount().spec().node().at())
                    .because(use.cause())
                    .because(file.mount().whyReadOnly())
                    .cure(StorageHelp.readOnly(file.mount()));
        }
        FileEntry target = file.presence() == FileEntry.Presence.PRESENT
                ? file
                : container.mounts().top(file.mount());
        Judgement judgement = container.mounts().judge(use.by(), Access.WRITE, target);
        if (use.need() == FileUse.Need.ALTER || !judgement.denied()) {
            return null;
        }
        boolean mayExist =
                target != file && file.mount().volume().unnamed() != null && judgement.evidence() != Evidence.SUSPECTED;
        Cure cure = StorageHelp.access(pod, container, target);
        if (check != null
                && file.mountPoint()
                && check.rule().accepts().stream().anyMatch(demand -> demand.owner() == Demand.Who.SELF)) {
            cure = new Cure(cure.change(), cure.help() + "\nalso, " + StorageHelp.subdirectory(file));
        }
        return Finding.of(type(), who + " cannot write " + what)
                .about(container, target)
                .provided(judgement.conditions())
                .provided(mayExist ? List.of(file.path() + " is not there yet") : List.of())
                .because(use.cause())
                .because(Denial.chain(container, use.by(), Access.WRITE, target))
                .cure(cure);
    }

    /** With no sign that it writes here, a process whose user is unknown is left in peace. */
    private @Nullable Finding ofMount(PodFiles pod, ContainerFiles container, Mount mount) {
        FileEntry top = container.mounts().top(mount);
        Identity process = container.identity().withoutGuesses();
        Judgement judgement = container.mounts().judge(process, Access.WRITE, top);
        if (!judgement.denied()) {
            return null;
        }
        Cure cure = StorageHelp.access(pod, container, top);
        return Finding.of(type(), process.display() + " cannot write " + top.path())
                .severity(Severity.WARNING)
                .about(container, top)
                .provided(judgement.conditions())
                .because(Denial.chain(container, process, Access.WRITE, top))
                .cure(new Cure(cure.change(), cure.help() + "\nif it only reads there, mark the mount readOnly."));
    }
}
