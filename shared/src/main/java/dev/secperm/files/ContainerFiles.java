package dev.secperm.files;

import dev.secperm.evidence.Judgement;
import dev.secperm.files.access.Access;
import dev.secperm.files.commands.FailedCommand;
import dev.secperm.files.identity.Identity;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.files.mounts.MountTable;
import dev.secperm.files.uses.FileUse;
import dev.secperm.workload.Container;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One container's identity, its files, and what it needs of them.
 *
 * @param dropped the user that its image's entrypoint switches to, if any
 */
public record ContainerFiles(
        Container container,
        Identity identity,
        MountTable mounts,
        List<FileEntry> files,
        List<FileUse> uses,
        @Nullable Identity dropped,
        List<String> dataDirectories,
        List<FailedCommand> failedCommands) {
    public ContainerFiles with(List<FileEntry> otherFiles, List<FileUse> otherUses) {
        return new ContainerFiles(
                container, identity, mounts, otherFiles, otherUses, dropped, dataDirectories, failedCommands);
    }

    public Judgement can(Access access, FileEntry file) {
        return mounts.judge(identity, access, file);
    }

    /** Every use lies in a mount. */
    public FileEntry fileOf(FileUse use) {
        return Objects.requireNonNull(mounts.resolve(use.path()));
    }

    /** The files by the path of their mount, each mount's own entry first. */
    public Map<String, List<FileEntry>> filesByMount() {
        Map<String, List<FileEntry>> byMount = new LinkedHashMap<>();
        for (FileEntry file : files) {
            byMount.computeIfAbsent(file.mount().path(), path -> new ArrayList<>())
                    .add(file);
        }
        return byMount;
    }
}
