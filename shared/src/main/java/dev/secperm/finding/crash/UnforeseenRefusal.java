package dev.secperm.finding.crash;

import dev.secperm.admission.request.Remark;
import dev.secperm.crash.FileError;
import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Evidence;
import dev.secperm.evidence.Lists;
import dev.secperm.files.ContainerFiles;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.files.uses.FileUse;
import dev.secperm.files.volumes.Backing;
import dev.secperm.finding.Finding;
import dev.secperm.finding.Severity;
import dev.secperm.finding.rules.ProgramRefuses;
import dev.secperm.knowledge.FileRule;
import dev.secperm.manifest.ObjectRef;
import java.util.List;

/** A program refuses a file that it was predicted to take, or of which too little is known. */
final class UnforeseenRefusal {
    private UnforeseenRefusal() {}

    static Finding of(
            ContainerFiles container, FileError error, FileUse.Check check, List<Remark.NotEvaluated> unseen) {
        FileEntry file = container.mounts().locate(error.path());
        Backing backing = file.mount().backing();
        List<ObjectRef> mutators =
                Lists.map(Lists.filter(unseen, Remark.NotEvaluated::mutates), Remark.NotEvaluated::policy);
        Finding.Draft draft = Finding.of(ProgramRefuses.TYPE, check.program().name() + " refused " + check.role())
                .severity(check.rule().is(FileRule.Trait.WARNS_ONLY) ? Severity.WARNING : Severity.ERROR)
                .because(error.cause())
                .because(file.inode().because())
                .because(container.runner().uidCause());
        draft = file.inImage()
                ? draft.in(container.container())
                        .atPath(error.path())
                        .at(container.container().node().at())
                : draft.about(container, file);
        if (backing.is(Backing.Trait.NFS)) {
            return draft.because(Cause.of(
                            "an NFS server maps ids as its export says, and may ignore a chown", Evidence.SUSPECTED))
                    .cure(
                            "run as the uid that the server gives its files, or ask for an export that does not squash ids.");
        } else if (backing.projected() && !mutators.isEmpty()) {
            return draft.because(Lists.map(
                            mutators,
                            policy -> Cause.of(
                                            policy.display() + " may add an fsGroup, which changes the mode and group",
                                            Evidence.SUSPECTED)
                                    .in(policy)))
                    .cure("explain the running pod, or add --dry-run=server, to see what admission changes.");
        }
        return draft.cure(
                check.rule().cure().isEmpty()
                        ? "--observe shows its real mode and owner."
                        : check.rule().cure());
    }
}
