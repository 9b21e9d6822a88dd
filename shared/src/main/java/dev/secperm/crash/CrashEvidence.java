package dev.secperm.crash;

import dev.secperm.evidence.Judgement;
import dev.secperm.evidence.Lists;
import dev.secperm.files.ContainerFiles;
import dev.secperm.files.PodFiles;
import dev.secperm.files.access.Access;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.files.uses.FileUse;
import dev.secperm.manifest.Resource;
import dev.secperm.snapshot.Snapshot;
import dev.secperm.workload.Container;
import dev.secperm.workload.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The error messages of one workload, by container name, and the failing pod that they came from, if there is one.
 *
 * @param pasted whether the user pasted them, and so says that this very workload printed them
 */
public record CrashEvidence(@Nullable Resource pod, Map<String, Messages> byContainer, boolean pasted) {
    public static final CrashEvidence NONE = new CrashEvidence(null, Map.of(), false);

    /** The name under which a message about the whole pod is kept. */
    public static final String WHOLE_POD = "";

    /** Adds the file errors in a stored pod's status and events. */
    public CrashEvidence withReported(Workload pod, Snapshot snapshot) {
        CrashEvidence all = this;
        for (Container container : pod.stored() ? pod.containers() : List.<Container>of()) {
            all = all.plus(container.name(), Messages.ofFiles(FileErrors.reported(pod, container, snapshot)), false);
        }
        return all;
    }

    public CrashEvidence plus(String container, Messages more, boolean vouched) {
        if (more.isEmpty()) {
            return this;
        }
        Map<String, Messages> all = new TreeMap<>(byContainer);
        all.merge(container, more, Messages::plus);
        return new CrashEvidence(pod, all, pasted || vouched);
    }

    /** The evidence for an edited workload. The messages still show which files its programs need, but not that it fails. */
    public CrashEvidence asNeeds() {
        return new CrashEvidence(pod, byContainer, false);
    }

    /** For a template that has changed since the pod was made, and may no longer use those files. */
    public CrashEvidence withoutFiles() {
        Map<String, Messages> all = new TreeMap<>(byContainer);
        all.replaceAll((container, messages) -> messages.withFiles(List.of()));
        return new CrashEvidence(pod, all, pasted);
    }

    public boolean anyFile(Predicate<FileError> test) {
        return byContainer.values().stream().anyMatch(messages -> Lists.any(messages.files(), test));
    }

    /** Settles each message by the files of the pod that printed it. */
    public CrashEvidence settledBy(PodFiles refused) {
        Map<String, Messages> all = new TreeMap<>(byContainer);
        for (ContainerFiles container : refused.containers()) {
            all.computeIfPresent(
                    container.container().name(),
                    (name, messages) ->
                            messages.withFiles(Lists.map(messages.files(), error -> settled(error, container))));
        }
        return new CrashEvidence(pod, all, pasted);
    }

    /**
     * Records that a denied read explains the message. Otherwise an edit that makes the file readable would turn it into a
     * write, which no mode allows on a read-only mount.
     */
    public static FileError settled(FileError error, ContainerFiles refused) {
        FileError placed = error.in(refused);
        if (error.type() != FileError.Type.DENIED || !placed.absolute()) {
            return error;
        }
        FileEntry file = refused.mounts().locate(refused.mounts().real(placed.path()));
        return readOnly(file) && need(error, refused, file) == FileUse.Need.READ
                ? new FileError(error.path(), FileError.Type.UNREADABLE, null, error.where())
                : error;
    }

    public List<FileError> of(ContainerFiles container) {
        return Lists.map(
                byContainer
                        .getOrDefault(container.container().name(), Messages.NONE)
                        .files(),
                error -> error.in(container));
    }

    /** A complaint shows that a file is needed, and perhaps by which program. The rules then judge that as any other need. */
    public PodFiles addTo(PodFiles pod) {
        return byContainer.isEmpty() ? pod : pod.withContainers(Lists.map(pod.containers(), this::addTo));
    }

    private ContainerFiles addTo(ContainerFiles container) {
        List<FileUse> uses = new ArrayList<>(container.uses());
        for (FileError error : Lists.filter(
                of(container),
                each -> each.absolute()
                        && each.type() != FileError.Type.MOUNT
                        && each.type() != FileError.Type.NOT_EMPTY)) {
            String path = container.mounts().real(error.path());
            FileUse.Need need = need(error, container, container.mounts().locate(path));
            boolean known = Lists.any(
                    uses,
                    use -> use.path().equals(path)
                            && (error.check() == null ? use.need() == need && use.certain() : use.check() != null));
            if (!known) {
                uses.add(new FileUse(path, need, error.check(), container.runner(), List.of(), error.cause()));
            }
        }
        return container.withUses(uses);
    }

    /** Where the message does not say what was tried, reading is tried first, then running, and then writing. */
    public static FileUse.Need need(FileError error, ContainerFiles container, FileEntry file) {
        return switch (error.type()) {
            case REFUSED, READ -> FileUse.Need.READ;
            case WRITE, READ_ONLY, MOUNT, NOT_EMPTY -> FileUse.Need.WRITE;
            case REMOVE -> file.inImage() ? FileUse.Need.REMOVE : FileUse.Need.WRITE;
            case EXECUTE -> FileUse.Need.EXECUTE;
            case ALTER -> FileUse.Need.ALTER;
            case DENIED -> unsaid(container, file, FileUse.Need.WRITE);
            case UNREADABLE -> unsaid(container, file, FileUse.Need.READ);
        };
    }

    private static FileUse.Need unsaid(ContainerFiles container, FileEntry file, FileUse.Need otherwise) {
        Judgement read = container.mounts().judge(container.runner(), Access.READ, file);
        boolean run = file.path().endsWith(".sh")
                || Lists.any(
                        container.uses(), use -> use.path().equals(file.path()) && use.need() == FileUse.Need.EXECUTE);
        if (read.denied() && file.presence() != FileEntry.Presence.MISSING) {
            return FileUse.Need.READ;
        }
        // Most writes to a read-only mount fail with EROFS, so a read that may be denied is the likelier cause.
        boolean mayBeRead = readOnly(file) && file.presence() != FileEntry.Presence.MISSING && !read.allowed();
        return run ? FileUse.Need.EXECUTE : mayBeRead ? FileUse.Need.READ : otherwise;
    }

    private static boolean readOnly(FileEntry file) {
        return file.mount().readOnly() || file.mount().backing().projected();
    }
}
