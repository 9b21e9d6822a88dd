package dev.secperm.finding.crash;

import dev.secperm.crash.CrashEvidence;
import dev.secperm.crash.FileError;
import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Evidence;
import dev.secperm.evidence.Premise;
import dev.secperm.evidence.Truth;
import dev.secperm.files.ContainerFiles;
import dev.secperm.files.access.Access;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.files.uses.FileUse;
import dev.secperm.files.volumes.Backing;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingType;
import dev.secperm.finding.Severity;
import dev.secperm.workload.UnixPaths;

/** A refusal that was seen, and that the modes of the pod's volumes do not explain. */
public final class AccessDenied {
    public static final FindingType TYPE = FindingType.of(
            "access-denied",
            Severity.WARNING,
            "a failing container was refused a path, and no volume's mode explains it");

    private AccessDenied() {}

    static Finding of(ContainerFiles container, FileError fileError) {
        FileEntry file = container.mounts().resolve(fileError.path());
        return file == null ? inImage(container, fileError) : inVolume(container, fileError, file);
    }

    private static Finding inImage(ContainerFiles container, FileError fileError) {
        Finding.Draft draft = draft(container, fileError, "which belongs to the image")
                .in(container.container())
                .atPath(fileError.path())
                .at(container.container().node().at())
                .because(Cause.derived("no volume is mounted there, so the image decides its mode and owner"));
        if (fileError.type() == FileError.Type.ALTER
                && container.identity().credentials().isRoot() == Truth.YES
                && container.identity().credentials().capabilities().chown() == Truth.NO) {
            return draft.because(Cause.written(
                            "root needs the capability CHOWN to give a file away, and it is dropped",
                            container
                                    .container()
                                    .securityContext()
                                    .mapping("capabilities")
                                    .at()))
                    .cure(
                            "start the container as the user that it would switch to, so that it has nothing to give away.");
        }
        boolean locked = container.container().readOnlyRootFilesystem() && fileError.type() == FileError.Type.READ_ONLY;
        return (locked
                        ? draft.because(Cause.derived("the container sets readOnlyRootFilesystem"))
                        : draft.because(container.identity().uidCause()))
                .cure("if the program writes there, mount an emptyDir on that directory."
                        + (locked
                                ? ""
                                : " Otherwise run as the user that the image was built for, or change the image."));
    }

    private static Finding inVolume(ContainerFiles container, FileError fileError, FileEntry file) {
        Backing backing = file.mount().backing();
        Access access = CrashEvidence.need(fileError, container, file).access();
        FileEntry judged = file.presence() == FileEntry.Presence.PRESENT
                        || access != Access.WRITE
                        || !UnixPaths.parent(file.path()).equals(file.mount().path())
                ? file
                : container.mounts().top(file.mount());
        boolean stored = backing.nature() != Backing.Nature.PROJECTED
                && backing.nature() != Backing.Nature.SCRATCH
                && backing.nature() != Backing.Nature.HOST;
        String suspect = stored ? "the storage server or SELinux" : "SELinux or AppArmor";
        if (fileError.type() == FileError.Type.ALTER
                || fileError.check() != null
                || !container.can(access, judged).allowed()) {
            return draft(container, fileError, "in " + backing.label())
                    .about(container, file)
                    .because(file.inode().because())
                    .because(container.identity().uidCause())
                    .cure(
                            fileError.type() == FileError.Type.ALTER
                                    ? "only root may change an owner, and only the owner a mode"
                                            + (stored ? "; a storage server may refuse even root." : ".")
                                    : "--observe shows its real mode and owner. If they allow the access, " + suspect
                                            + " refuses it.");
        }
        return draft(container, fileError, "though the modes allow it; " + suspect + " is the likely cause")
                .about(container, file)
                .provided(Premise.NO_LEFTOVER.unless(judged == file))
                .because(judged.inode().because())
                .because(container.identity().uidCause())
                .because(Cause.of(suspect + " can deny what the modes permit", Evidence.SUSPECTED))
                .cure((stored
                                ? "ask the storage admin whether the share is read-only or maps this uid to another, as root_squash does. Then "
                                : "")
                        + "look for a denial in the node's audit log.");
    }

    private static Finding.Draft draft(ContainerFiles container, FileError fileError, String verdict) {
        FileUse.Check check = fileError.check();
        return Finding.of(
                        TYPE,
                        (check == null
                                        ? container.identity().display() + " was denied "
                                        : check.program().name() + " refused ")
                                + fileError.path() + ", " + verdict)
                .because(fileError.cause());
    }
}
