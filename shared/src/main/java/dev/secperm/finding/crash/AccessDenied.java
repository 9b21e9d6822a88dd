package dev.secperm.finding.crash;

import dev.secperm.crash.CrashEvidence;
import dev.secperm.crash.FileError;
import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Evidence;
import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Truth;
import dev.secperm.files.ContainerFiles;
import dev.secperm.files.access.Access;
import dev.secperm.files.access.Credentials;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.files.uses.FileUse;
import dev.secperm.files.volumes.Backing;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingType;
import dev.secperm.finding.Severity;
import dev.secperm.finding.rules.ProgramRefuses;
import dev.secperm.workload.UnixPaths;
import java.util.List;

/** A refusal that was seen, and that no prediction explains. SELinux and the storage server are blamed last. */
public final class AccessDenied {
    public static final FindingType TYPE = FindingType.of(
            "access-denied", Severity.ERROR, "a container was refused a path, and no known mode explains it");

    private static final List<String> SCRATCH = List.of("/tmp", "/var/tmp", "/run", "/var/run", "/var/cache");

    private AccessDenied() {}

    private record Verdict(String words, List<Cause> causes, String help) {}

    static Finding of(ContainerFiles container, FileError error) {
        FileEntry file = error.absolute() ? container.mounts().resolve(error.path()) : null;
        Verdict verdict = error.type() == FileError.Type.MOUNT
                ? new Verdict(
                        "where the runtime has to make a mount point",
                        List.of(),
                        "mount it outside any read-only mount, and a file only on a file: see subPath.")
                : file == null ? inImage(container, error) : inVolume(container, error, file);
        Finding.Draft draft = Finding.of(
                TYPE,
                container.runner().display() + " was denied " + (error.path().isEmpty() ? "a file" : error.path())
                        + ", " + verdict.words());
        return (file == null
                        ? draft.in(container.container())
                                .at(container.container().node().at())
                        : draft.about(container, file))
                .atPath(error.path())
                .because(error.cause())
                .because(verdict.causes())
                .cure(verdict.help());
    }

    /** For a text that belongs to no workload. */
    public static Finding alone(FileError error) {
        if (error.type() == FileError.Type.NOT_EMPTY) {
            return OccupiedDirectory.alone(error);
        }
        FileUse.Check check = error.check();
        return Finding.of(check == null ? TYPE : ProgramRefuses.TYPE, error.what())
                .atPath(error.path())
                .because(error.cause())
                .cure(
                        check != null && !check.rule().cure().isEmpty()
                                ? check.rule().cure()
                                : "the cause lies in the pod's user and volumes.");
    }

    private static Verdict inImage(ContainerFiles container, FileError error) {
        if (!error.absolute()) {
            return new Verdict(
                    error.path().isEmpty()
                            ? "which the message does not name"
                            : "in a working directory that is not known",
                    List.of(container.runner().uidCause()),
                    error.path().isEmpty()
                            ? "look for the path in the lines before it; a database means its data directory."
                            : "--pull reads the image's working directory.");
        }
        Cause place = Cause.derived("no volume is mounted there, so the image decides its mode and owner");
        Credentials process = container.runner().credentials();
        if (error.type() == FileError.Type.ALTER
                && process.isRoot() == Truth.YES
                && process.capabilities().chown() == Truth.NO) {
            return new Verdict(
                    "which belongs to the image",
                    List.of(
                            place,
                            dropped(
                                    container,
                                    "root needs the capability CHOWN to give a file away, and it is dropped")),
                    "start the container as the user that it would switch to, so that it needs no chown.");
        }
        return new Verdict(
                "which belongs to the image",
                List.of(place, container.runner().uidCause()),
                adviceForImage(error)
                        + (container.image().wasRead() ? "" : "\n--pull or --observe shows its mode and owner."));
    }

    /** An emptyDir would hide a program, and any file that is to be read or moved. */
    private static String adviceForImage(FileError error) {
        return switch (error.type()) {
            case EXECUTE -> "give the file an x bit in the image, or run it through its interpreter.";
            case REMOVE -> "copy it instead of moving or removing it.";
            case WRITE, READ_ONLY ->
                Lists.any(SCRATCH, top -> UnixPaths.within(top, error.path()))
                        ? "mount an emptyDir on that directory."
                        : "run as the user that the image was built for, or have the program write to a volume.";
            default -> "run as the user that the image was built for, or change the image.";
        };
    }

    private static Verdict inVolume(ContainerFiles container, FileError error, FileEntry file) {
        Backing backing = file.mount().backing();
        Credentials process = container.runner().credentials();
        boolean served = backing.nature() == Backing.Nature.PERSISTENT || backing.nature() == Backing.Nature.FIXED;
        Access access = CrashEvidence.need(error, container, file).access();
        FileEntry judged = access == Access.WRITE ? container.mounts().toWrite(file.path()) : file;
        List<Cause> facts =
                Lists.plus(judged.inode().because(), container.runner().uidCause());
        String place = "in " + backing.label();
        if (error.type() == FileError.Type.READ_ONLY) {
            return new Verdict(
                    place + ", which the pod mounts writable",
                    facts,
                    "the storage itself is read-only: look at its export, and for disk errors in the node's kernel log.");
        } else if (process.isRoot() == Truth.YES
                && process.capabilities().dacOverride() == Truth.NO
                && !file.present()) {
            return new Verdict(
                    place,
                    List.of(
                            dropped(
                                    container,
                                    "without DAC_OVERRIDE or DAC_READ_SEARCH, root cannot enter or change what another user keeps private")),
                    "run this as the user who owns the files. A recursive chown is needless once they are that user's.");
        } else if (error.type() == FileError.Type.ALTER) {
            return new Verdict(
                    place,
                    facts,
                    "only root may change an owner, and only the owner a mode"
                            + (served ? "; a storage server may refuse even root." : "."));
        } else if (!(backing.is(Backing.Trait.NFS) && process.isRoot() == Truth.YES)
                && !container.mounts().judge(container.runner(), access, judged).allowed()) {
            return new Verdict(place, facts, "--observe shows its real mode and owner.");
        } else if (process.isRoot() != Truth.YES && mayBeLeftOver(file)) {
            return new Verdict(
                    place + ", though it may write the root of the mount",
                    Lists.plus(
                            facts,
                            Cause.of("another user has made that path, or a directory above it", Evidence.SUSPECTED)),
                    "--observe shows its real mode and owner. Give it to this user, or run as its owner.");
        }
        return blamed(served, backing, facts);
    }

    /** Whether anybody else can have put a file there. */
    private static boolean mayBeLeftOver(FileEntry file) {
        Backing backing = file.mount().backing();
        return !file.present()
                && !backing.projected()
                && (backing.nature() != Backing.Nature.SCRATCH
                        || file.mount().volume().writer() != null);
    }

    private static Verdict blamed(boolean served, Backing backing, List<Cause> facts) {
        String suspect = backing.is(Backing.Trait.NFS)
                ? "the storage server"
                : served ? "the storage server or SELinux" : "SELinux or AppArmor";
        return new Verdict(
                "though the modes allow it; " + suspect + " is the likely cause",
                Lists.plus(facts, Cause.of(suspect + " can deny what the modes permit", Evidence.SUSPECTED)),
                served
                        ? "ask the storage admin whether the share maps this uid to another, as root_squash does."
                        : "look for a denial in the node's audit log."
                                + (backing.nature() == Backing.Nature.HOST
                                        ? " A hostPath is never relabelled for a pod."
                                        : ""));
    }

    private static Cause dropped(ContainerFiles container, String text) {
        return Cause.written(
                        text,
                        container
                                .container()
                                .securityContext()
                                .mapping("capabilities")
                                .at())
                .graded(Evidence.DERIVED);
    }
}
