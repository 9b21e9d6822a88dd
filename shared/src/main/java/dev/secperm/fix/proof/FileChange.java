package dev.secperm.fix.proof;

import dev.secperm.evidence.Lists;
import dev.secperm.files.ContainerFiles;
import dev.secperm.files.mounts.FileEntry;
import dev.secperm.files.mounts.Mount;
import dev.secperm.report.WorkloadReport;
import dev.secperm.workload.UnixPaths;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One file of a container, before and after an edit. It is null afterwards if no mount holds its path any more. */
public record FileChange(
        ContainerFiles was,
        ContainerFiles now,
        FileEntry before,
        @Nullable FileEntry after) {
    /**
     * Pairs each file with its state after the edit. Where several mounts show one large volume in the same way, only
     * the first mount's files are listed.
     */
    static List<FileChange> between(WorkloadReport before, WorkloadReport after) {
        Map<String, ContainerFiles> later = after.files().containers().stream()
                .collect(Collectors.toMap(files -> files.container().name(), files -> files, (first, second) -> first));
        List<FileChange> changes = new ArrayList<>();
        for (ContainerFiles was : before.files().containers()) {
            ContainerFiles now = later.get(was.container().name());
            Set<List<Object>> seen = new HashSet<>();
            for (Mount mount : now == null ? List.<Mount>of() : was.mounts().mounts()) {
                ContainerFiles then = Objects.requireNonNull(now);
                Mount same = then.mounts().mountOf(mount.path());
                boolean plain = same != null
                        && plain(was, mount)
                        && plain(then, same)
                        && same.path().equals(mount.path());
                if (!plain
                        || seen.add(List.of(
                                mount.volume().name(),
                                Objects.requireNonNull(same).volume().name()))) {
                    was.files(mount)
                            .forEach(file -> changes.add(new FileChange(
                                    was, then, file, then.mounts().resolve(file.path()))));
                }
            }
        }
        return changes;
    }

    /** Whether the path now leads into another volume, or into none. */
    public boolean moved() {
        return after == null
                || !after.mount().volume().name().equals(before.mount().volume().name());
    }

    private static boolean plain(ContainerFiles container, Mount mount) {
        return container.listing().repeatable(mount)
                && container.mounts().around(mount) == null
                && !Lists.any(container.uses(), use -> UnixPaths.within(mount.path(), use.path()));
    }
}
