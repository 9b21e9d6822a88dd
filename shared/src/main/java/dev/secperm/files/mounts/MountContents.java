package dev.secperm.files.mounts;

import dev.secperm.evidence.Lists;
import dev.secperm.files.volumes.VolumeState;
import dev.secperm.workload.UnixPaths;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Works out which files a mount, or one directory, shows to the container. */
final class MountContents {
    private MountContents() {}

    static List<FileEntry> of(MountTable mounts, Mount mount) {
        List<String> names = new ArrayList<>();
        String subPath = mount.subPath();
        if (subPath != null) {
            MountTable.under(mount.volume().entries(), subPath).forEach((name, entry) -> {
                if (entry.projection() != null || !mount.backing().projected()) {
                    names.add(Objects.requireNonNull(UnixPaths.below(subPath, name)));
                }
            });
        }
        return among(mounts, mount, names);
    }

    /** The mount point, the files with these paths below it, and any file that was observed there. */
    static List<FileEntry> among(MountTable mounts, Mount mount, List<String> names) {
        FileEntry top = mounts.top(mount);
        SortedMap<String, FileEntry> files = new TreeMap<>();
        files.put(top.path(), top);
        List<String> paths = Lists.map(names, name -> UnixPaths.join(mount.path(), name));
        for (String path : mounts.anyObserved() ? Lists.join(paths, mounts.observedIn(mount)) : paths) {
            FileEntry file = mounts.resolve(path);
            if (file != null && file.mount() == mount && file.presence() == FileEntry.Presence.PRESENT) {
                files.put(path, file);
            }
        }
        VolumeState.Entry unnamed = mount.volume().unnamed();
        boolean mayHoldMore =
                mount.backing().projected() ? mount.whole() : top.stat().directory();
        if (unnamed != null && mayHoldMore && top.predicted() == null) {
            String path = UnixPaths.join(mount.path(), "*");
            files.put(path, mounts.entry(path, mount, FileEntry.Presence.POSSIBLE, unnamed));
        }
        return List.copyOf(files.values());
    }

    static @Nullable List<String> namesIn(MountTable mounts, String directory) {
        FileEntry parent = mounts.locate(directory);
        ImageTree tree = mounts.image().tree();
        if (parent.inImage()) {
            return tree == null
                            || tree.touched(parent.path())
                            || mounts.image().overlaid(parent.path())
                            || mounts.leadsToMount(parent.path())
                    ? null
                    : tree.image().files().names(parent.path());
        }
        return !parent.mount().backing().projected() || parent.mount().volume().unnamed() != null
                ? null
                : mounts.list(parent.mount()).stream()
                        .map(FileEntry::path)
                        .filter(path -> UnixPaths.parent(path).equals(parent.path()) && !path.equals(parent.path()))
                        .map(UnixPaths::name)
                        .toList();
    }
}
