package dev.secperm.finding.crash;

import dev.secperm.crash.Complaint;
import dev.secperm.crash.Testimony;
import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Evidence;
import dev.secperm.files.ContainerFiles;
import dev.secperm.files.access.Access;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.files.uses.FileUse;
import dev.secperm.files.volumes.Backing;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingType;
import dev.secperm.workload.UnixPaths;
import java.util.List;

/** A refusal that was seen, and that the modes of the pod's volumes do not explain. */
final class AccessDenied {
    private AccessDenied() {}

    static Finding of(ContainerFiles container, Complaint complaint) {
        FileEntry file = container.mounts().resolve(complaint.path());
        return file == null ? inImage(container, complaint) : inVolume(container, complaint, file);
    }

    private static Finding inImage(ContainerFiles container, Complaint complaint) {
        Finding.Draft draft = draft(container, complaint, "which belongs to the image")
                .in(container.container())
                .atPath(complaint.path())
                .at(container.container().node().at())
                .because(Cause.derived("no volume is mounted there, so the image decides its mode and owner"));
        boolean locked = container.container().readOnlyRootFilesystem() && complaint.type() == Complaint.Type.READ_ONLY;
        return (locked
                        ? draft.because(Cause.derived("the container sets readOnlyRootFilesystem"))
                        : draft.because(container.identity().uidCause()))
                .cure("if the program writes there, mount an emptyDir on that directory."
                        + (locked
                                ? ""
                                : " Otherwise run as the user that the image was built for, or change the image."));
    }

    private static Finding inVolume(ContainerFiles container, Complaint complaint, FileEntry file) {
        Backing backing = file.mount().backing();
        Access access = Testimony.need(complaint, container, file).access();
        FileEntry judged = file.presence() == FileEntry.Presence.PRESENT
                        || access != Access.WRITE
                        || !UnixPaths.parent(file.path()).equals(file.mount().path())
                ? file
                : container.mounts().top(file.mount());
        boolean stored = backing.nature() != Backing.Nature.PROJECTED
                && backing.nature() != Backing.Nature.SCRATCH
                && backing.nature() != Backing.Nature.HOST;
        String suspect = stored ? "the storage server or SELinux" : "SELinux or AppArmor";
        if (complaint.type() == Complaint.Type.ALTER
                || complaint.check() != null
                || !container.can(access, judged).allowed()) {
            return draft(container, complaint, "in " + backing.label())
                    .about(container, file)
                    .because(file.inode().because())
                    .because(container.identity().uidCause())
                    .cure(
                            complaint.type() == Complaint.Type.ALTER
                                    ? "only root may change an owner, and only the owner a mode"
                                            + (stored ? "; a storage server may refuse even root." : ".")
                                    : "--observe shows its real mode and owner. If they allow the access, " + suspect
                                            + " refuses it.");
        }
        return draft(container, complaint, "though the modes allow it; " + suspect + " is the likely cause")
                .about(container, file)
                .provided(judged == file ? List.of() : List.of("another user has not left such a file there"))
                .because(judged.inode().because())
                .because(container.identity().uidCause())
                .because(Cause.of(suspect + " can deny what the modes permit", Evidence.SUSPECTED))
                .cure((stored
                                ? "ask the storage admin whether the share is read-only or maps this uid to another, as root_squash does. Then "
                                : "")
                        + "look for a denial in the node's audit log.");
    }

    private static Finding.Draft draft(ContainerFiles container, Complaint complaint, String verdict) {
        FileUse.Check check = complaint.check();
        return Finding.of(
                        FindingType.ACCESS_DENIED,
                        (check == null
                                        ? container.identity().display() + " was denied "
                                        : check.program().name() + " refused ")
                                + complaint.path() + ", " + verdict)
                .because(complaint.cause());
    }
}
