package dev.secperm.finding.rules;

import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Judgement;
import dev.secperm.files.ContainerFiles;
import dev.secperm.files.PodFiles;
import dev.secperm.files.access.Inode;
import dev.secperm.files.commands.FailedCommand;
import dev.secperm.files.commands.Invocation;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.files.uses.FileUse;
import dev.secperm.files.volumes.Backing;
import dev.secperm.finding.Advice;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingType;
import dev.secperm.finding.Neighbours;
import dev.secperm.finding.Rule;
import dev.secperm.finding.Severity;
import dev.secperm.finding.help.FileHelp;
import dev.secperm.finding.help.Requirement;
import dev.secperm.knowledge.FileRule;
import dev.secperm.workload.UnixPaths;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The kernel allows the file, but a known program rejects its mode, its owner, a link or a directory above it. */
public final class ProgramRefuses implements Rule {
    public static final FindingType TYPE = FindingType.of(
                    "program-refuses", Severity.ERROR, "a known program rejects a file's mode, owner or link")
            .with(FindingType.Trait.ACCESS)
            .explainedBy(ProgramRefuses::explained);

    private enum By {
        SCRIPT
    }

    @Override
    public void check(PodFiles pod, Consumer<Finding> report) {
        for (ContainerFiles container : pod.containers()) {
            for (FailedCommand failed : container.failedCommands()) {
                if (failed instanceof FailedCommand.Refusal refusal && refusal.file() != null) {
                    report.accept(ofScript(container, refusal, refusal.file()));
                }
            }
            for (FileUse use : container.uses()) {
                Finding finding = use.check() == null ? null : judge(pod, container, use, use.check());
                if (finding != null) {
                    report.accept(finding);
                }
            }
        }
    }

    private @Nullable Finding judge(PodFiles pod, ContainerFiles container, FileUse use, FileUse.Check check) {
        FileEntry file = container.fileOf(use);
        FileRule rule = check.rule();
        Backing backing = file.mount().backing();
        boolean predictable =
                file.presence() == FileEntry.Presence.PRESENT || file.projection() != null || backing.fixesOwner();
        if (!predictable
                || file.mount().createdByKubelet()
                || (file.inImage() && !container.image().wasRead())) {
            return null;
        }

        FileHelp help = new FileHelp(pod, container, file, Requirement.of(use.access(), check));
        if (rule.is(FileRule.Trait.REFUSES_LINK) && file.link()) {
            return draft(container, use, check, file, check.role() + " is a symbolic link")
                    .because(Cause.derived(
                            "each name in a " + file.mount().volume().volume().type()
                                    + " volume is a link, so that the kubelet can swap the files"))
                    .because(use.cause())
                    .cure(Advice.BY_FIX);
        }
        Finding forParent = judgeParents(container, use, check, file);
        return forParent == null ? judgeFile(container, use, check, file, help) : forParent;
    }

    private @Nullable Finding judgeFile(
            ContainerFiles container, FileUse use, FileUse.Check check, FileEntry file, FileHelp help) {
        FileRule rule = check.rule();
        // On a share with fixed modes, a directory that is yet to be made will look like the root.
        boolean likeRoot = rule.is(FileRule.Trait.DIRECTORY)
                && file.presence() != FileEntry.Presence.PRESENT
                && file.mount().backing().nature() == Backing.Nature.FIXED;
        Inode inode = likeRoot ? file.mount().volume().root() : file.inode();
        Objection objection = Objection.find(use, check, rule.accepts(), inode);
        Judgement kernel = rule.is(FileRule.Trait.READS_AS_ROOT) || check.chowned()
                ? Judgement.ALLOWED
                : container.mounts().judge(use.by(), use.access(), file);
        if (objection == null
                || (kernel.denied()
                        && kernel.evidence().compareTo(objection.judgement().evidence()) <= 0)) {
            return null;
        }
        return draft(container, use, check, file, check.role() + " " + objection.fault())
                .provided(objection.judgement().conditions())
                .demanding(check.program().name() + " needs " + objection.demand())
                .because(inode.because())
                .because(use.cause())
                .because(objection.dependsOnUser() ? List.of(use.by().uidCause()) : List.of())
                .cure(
                        rule.is(FileRule.Trait.DIRECTORY)
                                        && !file.mount().backing().fixesOwner()
                                ? directoryCure(rule)
                                : help.cure(use.by()));
    }

    private @Nullable Finding judgeParents(ContainerFiles container, FileUse use, FileUse.Check check, FileEntry file) {
        int ssh = file.path().lastIndexOf("/.ssh/");
        String highest = check.rule().is(FileRule.Trait.PARENTS_END_AT_HOME) && ssh > 0
                ? file.path().substring(0, ssh)
                : "/";
        for (FileEntry parent : container.mounts().above(file)) {
            Objection objection = UnixPaths.within(highest, parent.path())
                    ? Objection.find(use, check, check.rule().parents(), parent.inode())
                    : null;
            if (objection != null) {
                boolean ownVolume = parent.mount() == file.mount() && file.projection() != null;
                return draft(
                                container,
                                use,
                                check,
                                file,
                                "the directory " + parent.path() + " above " + check.role() + " " + objection.fault())
                        .provided(objection.judgement().conditions())
                        .because(parent.inode().because())
                        .because(use.cause())
                        .cure(
                                ownVolume
                                        ? Advice.BY_FIX
                                        : Advice.of(
                                                "keep " + file.path() + " outside the mount at " + parent.path()
                                                        + ", or have an init container take the group and other write bits off that directory."));
            }
        }
        return null;
    }

    private static Advice directoryCure(FileRule rule) {
        return Advice.of(
                !rule.cure().isEmpty()
                        ? rule.cure()
                        : rule.wantsOwnership()
                                ? "the program must make this directory itself, so that it owns it."
                                : "use a directory of the image for this, and mount the volume below it.");
    }

    private Finding.Draft draft(
            ContainerFiles container, FileUse use, FileUse.Check check, FileEntry file, String fault) {
        return Finding.of(TYPE, check.program().name() + " " + check.rule().outcome() + ": " + fault)
                .severity(check.rule().is(FileRule.Trait.WARNS_ONLY) ? Severity.WARNING : Severity.ERROR)
                .about(container, file)
                .keyedBy(check.rule().id())
                .provided(use.doubts());
    }

    private static boolean explained(Finding finding, Neighbours others) {
        return others.atSameFile(
                finding,
                other -> other.type() == SubPathMissing.TYPE
                        || (other.type() == TYPE && other.severity().compareTo(finding.severity()) > 0)
                        || (finding.detail() == By.SCRIPT && other != finding && other.serious()));
    }

    private static Finding ofScript(ContainerFiles container, FailedCommand.Refusal refusal, FileEntry file) {
        Invocation.Origin origin = refusal.command().origin();
        boolean mounted = refusal.test().name().equals("mountpoint");
        return Finding.of(
                        TYPE,
                        "the container will exit: its script refuses "
                                + (mounted
                                        ? (file.mountPoint() ? "a mount at " : "to run without a mount at ")
                                        : "the mode or owner of ")
                                + file.path())
                .about(container, file)
                .keyedBy(By.SCRIPT)
                .because(mounted ? List.of() : file.inode().because())
                .because(refusal.test().by().uidCause())
                .because(origin.does("exits after a test of that path"))
                .cure("the container's log, or that script, says what it expects there.");
    }
}
