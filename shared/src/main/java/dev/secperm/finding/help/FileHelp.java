package dev.secperm.finding.help;

import dev.secperm.evidence.Lists;
import dev.secperm.evidence.ShellWords;
import dev.secperm.evidence.Truth;
import dev.secperm.files.ContainerFiles;
import dev.secperm.files.PodFiles;
import dev.secperm.files.access.Access;
import dev.secperm.files.access.Mode;
import dev.secperm.files.access.Stat;
import dev.secperm.files.identity.Identity;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.files.volumes.Backing;
import dev.secperm.files.volumes.DeclaredMode;
import dev.secperm.files.volumes.FsGroupPass;
import dev.secperm.files.volumes.Projection;
import dev.secperm.finding.Advice;
import dev.secperm.manifest.Field;
import java.util.List;
import java.util.Objects;

/** Advice for a file that the process or its program cannot use, for where no fix is proved. */
public record FileHelp(PodFiles pod, ContainerFiles container, FileEntry file, Requirement requirement) {
    public Advice cure(Identity by) {
        Projection projection = file.projection();
        if (projection == null) {
            return unprojected(by);
        }
        Field<Long> declared = projection.declared();
        Field<Long> fsGroup = pod.fsGroup();
        Integer meant = declared == null ? null : DeclaredMode.meantAsOctal(declared);
        if (meant != null) {
            Stat written = file.stat().withMode(Mode.of(meant));
            if (requirement.met(
                            by.credentials(),
                            fsGroup == null ? written : FsGroupPass.READ_ONLY.apply(written, fsGroup.value()))
                    == Truth.YES) {
                return new Advice(Advice.Change.WRITE_OCTAL, "");
            }
        }
        boolean groupWouldDo = fsGroup == null && Access.READ.allows(by.credentials(), file.stat()) != Truth.YES;
        return new Advice(
                groupWouldDo ? Advice.Change.SET_FS_GROUP : Advice.Change.OTHER,
                file.mount().holdsToken() && !projection.token()
                        ? "move the file to a volume of its own: this one also holds a token, which would expire in a copy."
                        : "");
    }

    private Advice unprojected(Identity by) {
        if (file.mount().backing().is(Backing.Trait.ACCESS_POINT)) {
            return Advice.of(file.mount().backing().fsGroup().cure() + ".");
        }
        return switch (file.mount().backing().nature()) {
            case SCRATCH -> Advice.of(forScratch(by));
            case IMAGE ->
                Advice.of("only the image can change that: RUN "
                        + ShellWords.line(
                                requirement.demands().isEmpty()
                                        ? List.of(
                                                "chmod",
                                                requirement.access() == Access.EXECUTE ? "a+rx" : "a+r",
                                                file.path())
                                        : List.of("chown", Objects.toString(by.uid(), "UID"), file.path()))
                        + (requirement.demands().isEmpty()
                                ? ""
                                : " && " + ShellWords.line(List.of("chmod", "go=", file.path())))
                        + (Lists.any(
                                        container.mounts().above(file),
                                        directory -> container
                                                .can(Access.EXECUTE, directory)
                                                .denied())
                                ? "\nalso run chmod a+x on the directories above it."
                                : ""));
            case FIXED ->
                Advice.of(
                        "chmod has no effect on this share. Ask the storage admin for mountOptions with the uid, file_mode and dir_mode that the program needs, or use a disk.");
            default ->
                requirement.demands().isEmpty() && requirement.access() != Access.EXECUTE
                        ? StorageHelp.access(pod, container, file)
                        : Advice.of("change the file's mode and owner where it is stored.");
        };
    }

    private String forScratch(Identity by) {
        String user = by.display();
        if (file.stat().directory()) {
            return "have an init container make the directory, and give it to " + user + " with mode 0700 or 0750.";
        }
        String mode = requirement.access() == Access.EXECUTE ? "0500" : "0600";
        if (file.stat().uid() != null && file.stat().uid().equals(by.uid())) {
            return "chmod the file to " + mode + " where it is made.";
        }
        return by.credentials().isRoot() == Truth.YES
                ? "leave the file to root where it is made, and chmod it to " + mode + " there."
                : "have the container that makes the file run as " + user + ", and chmod the file to " + mode
                        + " there.";
    }
}
