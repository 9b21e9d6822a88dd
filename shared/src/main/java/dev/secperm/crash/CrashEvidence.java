package dev.secperm.crash;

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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The complaints of one workload's containers, by their names, and the pod that made them. */
public record CrashEvidence(@Nullable Resource pod, Map<String, List<FileError>> byContainer) {
    public static final CrashEvidence NONE = new CrashEvidence(null, Map.of());

    /** With what a stored pod's own status and events add. */
    public CrashEvidence withReported(Workload pod, Snapshot snapshot) {
        Map<String, List<FileError>> all = new HashMap<>();
        for (Container container : pod.stored() ? pod.containers() : List.<Container>of()) {
            List<FileError> reported = FileErrors.reported(pod, container, snapshot);
            if (!reported.isEmpty()) {
                all.put(container.name(), FileErrors.distinct(Lists.join(of(container), reported).stream()));
            }
        }
        byContainer.forEach(all::putIfAbsent);
        return all.isEmpty() ? NONE : new CrashEvidence(this.pod, all);
    }

    public List<FileError> of(Container container) {
        return byContainer.getOrDefault(container.name(), List.of());
    }

    /** A complaint shows that a file is needed, and perhaps by which program. The rules then judge that as any other need. */
    public PodFiles addTo(PodFiles pod) {
        return byContainer.isEmpty() ? pod : pod.withContainers(Lists.map(pod.containers(), this::addTo));
    }

    private ContainerFiles addTo(ContainerFiles container) {
        List<FileUse> uses = new ArrayList<>(container.uses());
        for (FileError fileError : of(container.container())) {
            FileEntry file =
                    fileError.path().isEmpty() ? null : container.mounts().resolve(fileError.path());
            FileUse.Need need = file == null ? null : need(fileError, container, file);
            boolean known = uses.stream()
                    .anyMatch(use -> use.path().equals(fileError.path())
                            && (fileError.check() == null ? use.need() == need && use.certain() : use.check() != null));
            if (need != null && !known) {
                uses.add(new FileUse(
                        fileError.path(), need, fileError.check(), container.identity(), List.of(), fileError.cause()));
            }
        }
        return container.withUses(uses);
    }

    /** Where the message does not say what was tried, a file that can be read was presumably to be written. */
    public static FileUse.Need need(FileError fileError, ContainerFiles container, FileEntry file) {
        return switch (fileError.type()) {
            case REFUSED, READ -> FileUse.Need.READ;
            case WRITE, READ_ONLY -> FileUse.Need.WRITE;
            case EXECUTE -> FileUse.Need.EXECUTE;
            case ALTER -> FileUse.Need.ALTER;
            case DENIED ->
                container.can(Access.READ, file).denied()
                        ? FileUse.Need.READ
                        : file.mount().readOnly() ? readOrRun(container, file) : FileUse.Need.WRITE;
        };
    }

    private static FileUse.Need readOrRun(ContainerFiles container, FileEntry file) {
        return container.uses().stream()
                        .anyMatch(use -> use.path().equals(file.path()) && use.need() == FileUse.Need.EXECUTE)
                ? FileUse.Need.EXECUTE
                : FileUse.Need.READ;
    }
}
