package dev.secperm.finding.help;

import dev.secperm.evidence.Attribution;
import dev.secperm.evidence.Judgement;
import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Reading;
import dev.secperm.evidence.Truth;
import dev.secperm.files.ContainerFiles;
import dev.secperm.files.PodFiles;
import dev.secperm.files.access.Access;
import dev.secperm.files.access.Credentials;
import dev.secperm.files.access.Mode;
import dev.secperm.files.access.Stat;
import dev.secperm.files.identity.Identity;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.files.volumes.Backing;
import dev.secperm.files.volumes.DeclaredMode;
import dev.secperm.files.volumes.FsGroupPass;
import dev.secperm.files.volumes.Projection;
import dev.secperm.finding.Cure;
import dev.secperm.manifest.Field;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Help for a file that the process or its program cannot use. */
public final class FileHelp {
    private static final List<Integer> MODES = List.of(0400, 0440, 0600);
    private static final List<Integer> SCRIPT_MODES = List.of(0500, 0550, 0555);

    private final PodFiles pod;
    private final ContainerFiles container;
    private final FileEntry file;
    private final Requirement requirement;

    public FileHelp(PodFiles pod, ContainerFiles container, FileEntry file, Requirement requirement) {
        this.pod = pod;
        this.container = container;
        this.file = file;
        this.requirement = requirement;
    }

    public Cure cure(Identity by) {
        Projection projection = file.projection();
        if (projection == null) {
            return unprojected();
        }
        Long uid = by.uid();
        if (by == container.identity() || uid == null) {
            return projected(by.readings(), projection);
        }
        Credentials asUser = by.credentials()
                .withOtherGroups(container.identity().credentials().otherGroups());
        Cure cure = projected(List.of(Reading.certain(asUser)), projection);
        return Cure.of("set runAsUser: " + uid
                + ", so that the entrypoint switches no user and the pod's groups are kept.\nthen, " + cure.help());
    }

    /** Help for a link, or a directory above the file, that the program rejects. */
    public Cure unlink(Identity by) {
        String mount = "mount the file by itself, with mountPath: " + file.path() + " and subPath: "
                + file.mount().inVolume(file.path())
                + ". It is then a plain file in the image's directory, but is no longer updated while the container runs.";
        boolean enough = Judgement.of(by.readings(), file.inode().readings(), requirement::met)
                .allowed();
        return Cure.of(enough ? mount : mount + "\nalso, " + cure(by).help());
    }

    /** A change that is sure to work beats one that rests on an assumption about the image. */
    private Cure projected(List<Reading<Credentials>> process, Projection projection) {
        for (Reading<Credentials> reading : List.of(process.get(0), Reading.reported(process))) {
            Cure cure = projection.token() ? tokenFix(reading.value()) : simpleFix(reading.value(), projection);
            if (cure != null) {
                return cure;
            }
        }
        return privateCopy(Reading.reported(process).value());
    }

    private @Nullable Cure tokenFix(Credentials process) {
        long group = StorageHelp.suggestedGroup(container.identity());
        return pod.fsGroup() == null && works(joined(process, group), 0600, group)
                ? StorageHelp.setFsGroup(group, "")
                : null;
    }

    private @Nullable Cure simpleFix(Credentials process, Projection projection) {
        Field<Long> declared = projection.declared();
        Field<Long> fsGroupField = pod.fsGroup();
        Long fsGroup = fsGroupField == null ? null : fsGroupField.value();
        String field = declared == null ? "defaultMode" : declared.name();
        Integer meant = declared == null ? null : DeclaredMode.meantAsOctal(declared);
        if (meant != null && works(process, meant, fsGroup)) {
            return new Cure(
                    Cure.Change.WRITE_OCTAL,
                    "write " + field + ": " + Mode.octal(meant) + " (in JSON, " + meant + ").");
        }
        Integer mode = workingMode(process, fsGroup);
        if (mode != null) {
            return Cure.of("set " + field + ": " + Mode.octal(mode) + " on volume "
                    + file.mount().volume().name() + ".");
        }
        if (fsGroup == null) {
            return addFsGroup(process, field);
        }
        if (fsGroupField != null && fsGroupField.at() instanceof Attribution) {
            return null;
        }
        List<Long> otherGroups = pod.workload().security().supplementalGroups().stream()
                .map(Field::value)
                .toList();
        Integer alone = workingMode(process.withOtherGroups(otherGroups), null);
        if (alone == null) {
            return null;
        }
        boolean sameMode = declared != null
                && DeclaredMode.valid(declared)
                && works(process.withOtherGroups(otherGroups), declared.value().intValue(), null);
        return Cure.of("remove fsGroup" + (sameMode ? "" : " and set " + field + ": " + Mode.octal(alone))
                + ", unless another volume or container needs that group.\nif one does, " + copyAdvice());
    }

    private @Nullable Cure addFsGroup(Credentials process, String field) {
        long group = StorageHelp.suggestedGroup(container.identity());
        Integer current = file.stat().mode().exact();
        if (current != null && works(joined(process, group), current, group)) {
            return StorageHelp.setFsGroup(group, "");
        }
        Integer mode = workingMode(joined(process, group), group);
        return mode == null
                ? null
                : StorageHelp.setFsGroup(group, ", and " + field + ": " + Mode.octal(mode) + " on the volume");
    }

    /** Only modes that the fsGroup pass leaves as they are, since any other would promise what it cannot keep. */
    private @Nullable Integer workingMode(Credentials process, @Nullable Long fsGroup) {
        return (requirement.access() == Access.EXECUTE ? SCRIPT_MODES : MODES)
                .stream()
                        .filter(mode -> (fsGroup == null || (mode & 0440) == 0440) && works(process, mode, fsGroup))
                        .findFirst()
                        .orElse(null);
    }

    private boolean works(Credentials process, int mode, @Nullable Long fsGroup) {
        Stat written = new Stat(Stat.Type.FILE, Mode.of(mode), file.stat().uid(), 0L);
        return requirement.met(process, fsGroup == null ? written : FsGroupPass.READ_ONLY.apply(written, fsGroup))
                == Truth.YES;
    }

    private static Credentials joined(Credentials process, long group) {
        return process.withOtherGroups(Lists.plus(process.otherGroups(), group));
    }

    private Cure privateCopy(Credentials process) {
        if (pod.fsGroup() != null) {
            String without =
                    process.isRoot() == Truth.NO ? ", and without fsGroup this uid could not read a private file" : "";
            return Cure.of("no defaultMode can cure this" + without + ".\n" + copyAdvice());
        }
        boolean readable = Access.READ.allows(process, file.stat()) == Truth.YES;
        String first = readable
                ? ""
                : "set fsGroup: " + StorageHelp.suggestedGroup(container.identity()) + " so that it can be read, then ";
        return Cure.of("no defaultMode can cure this: the file belongs to root, and only its owner may have access.\n"
                + first + copyAdvice());
    }

    private String copyAdvice() {
        return "give the program a private copy: in an init container that runs as the same user, copy the file into a "
                + "memory-backed emptyDir and chmod the copy to " + privateMode() + ".";
    }

    private String privateMode() {
        return requirement.access() == Access.EXECUTE ? "0500" : "0600";
    }

    private Cure unprojected() {
        Backing backing = file.mount().backing();
        return switch (backing.nature()) {
            case SCRATCH ->
                Cure.of("have the container that makes the file run as "
                        + container.identity().display() + ", and chmod the file to " + privateMode() + " there.");
            case FIXED ->
                Cure.of(
                        "chmod has no effect on this share. Ask the storage admin for the mount options uid, file_mode and dir_mode that the program needs, or use a disk.");
            default ->
                requirement.demands().isEmpty() && requirement.access() != Access.EXECUTE
                        ? StorageHelp.access(pod, container, file)
                        : Cure.of("change the file's mode and owner where it is stored, or " + copyAdvice());
        };
    }
}
