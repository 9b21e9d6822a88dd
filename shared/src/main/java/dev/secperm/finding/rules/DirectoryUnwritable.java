package dev.secperm.finding.rules;

import dev.secperm.evidence.Evidence;
import dev.secperm.evidence.Judgement;
import dev.secperm.evidence.Premise;
import dev.secperm.files.ContainerFiles;
import dev.secperm.files.PodFiles;
import dev.secperm.files.access.Access;
import dev.secperm.files.commands.FailedCommand;
import dev.secperm.files.identity.Identity;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.files.mounts.Mount;
import dev.secperm.files.uses.FileUse;
import dev.secperm.finding.Advice;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingType;
import dev.secperm.finding.Rule;
import dev.secperm.finding.Severity;
import dev.secperm.finding.help.StorageHelp;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The process cannot write a writable mount, or needs to write a read-only one. */
public final class DirectoryUnwritable implements Rule {
    public static final FindingType TYPE = FindingType.of(
                    "directory-unwritable", Severity.ERROR, "the process cannot write a mount, or a path of its image")
            .with(FindingType.Trait.ACCESS, FindingType.Trait.WRITE_DENIAL)
            .explainedBy(Denial::explained);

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
            for (FailedCommand failed : container.failedCommands()) {
                Finding finding = FailedChanges.finding(container, failed);
                if (finding != null
                        && reported.add(container
                                .mounts()
                                .locate(String.valueOf(finding.place().path()))
                                .mount()
                                .path())
                        && !ImageUnwritable.tellsOf(
                                container, String.valueOf(finding.place().path()))) {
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
        if (use.access() != Access.WRITE
                || !use.likely()
                || (check != null && check.chowned())
                || container.mounts().mountOf(use.path()) == null) {
            return null;
        }
        FileEntry file = container.fileOf(use);
        String verb = use.need() == FileUse.Need.ALTER ? " cannot change " : " cannot write ";
        String headline = check == null
                ? use.by().display() + verb + file.path()
                : check.program().name() + verb + check.role();
        if (file.mount().readOnly()) {
            return Finding.of(TYPE, headline + ": the mount is read-only")
                    .about(container, file)
                    .at(file.mount().spec().node().at())
                    .provided(use.doubts())
                    .because(use.cause())
                    .because(file.mount().whyReadOnly())
                    .cure("write somewhere else, such as an emptyDir.");
        }
        return use.need() != FileUse.Need.ALTER ? ofWrite(pod, container, use, headline) : null;
    }

    /** What is not known to exist has to be made, and for that the directory above it must be writable. */
    private @Nullable Finding ofWrite(PodFiles pod, ContainerFiles container, FileUse use, String headline) {
        FileEntry file = container.fileOf(use);
        FileEntry target = container.targetOf(use);
        boolean present = file.present() || target.path().equals(file.path());
        Judgement judgement = container.mounts().judge(use.by(), Access.WRITE, target);
        if (!judgement.denied()) {
            return null;
        }
        boolean mayExist = !present
                && judgement.evidence() != Evidence.SUSPECTED
                && (file.mount().volume().unnamed() != null
                        || file.mount().volume().writer() != null);
        Advice cure = StorageHelp.access(pod, container, target);

        return Finding.of(TYPE, headline)
                .about(container, target)
                .provided(use.doubts())
                .provided(judgement.conditions())
                .provided(Premise.NOT_THERE_YET.unless(!mayExist, file.path()))
                .because(use.cause())
                .because(Denial.chain(container, use.by(), Access.WRITE, target))
                .cure(cure);
    }

    /** Warns of a writable mount that no command is seen to write. A guess about the user is not enough for that. */
    private @Nullable Finding ofMount(PodFiles pod, ContainerFiles container, Mount mount) {
        FileEntry top = container.mounts().top(mount);
        Identity process = container.identity().withoutGuesses();
        Judgement judgement = container.mounts().judge(process, Access.WRITE, top);
        if (!judgement.denied()) {
            return null;
        }
        Advice cure = StorageHelp.access(pod, container, top);
        return Finding.of(TYPE, process.display() + " cannot write " + top.path())
                .severity(Severity.WARNING)
                .about(container, top)
                .provided(judgement.conditions())
                .because(Denial.chain(container, process, Access.WRITE, top))
                .cure(new Advice(
                        cure.change(), (cure.help() + "\nif it only reads there, mark the mount readOnly.").strip()));
    }
}
