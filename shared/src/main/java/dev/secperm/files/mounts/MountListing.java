package dev.secperm.files.mounts;

import dev.secperm.evidence.Lists;
import dev.secperm.files.volumes.Projection;
import dev.secperm.files.volumes.VolumeState;
import dev.secperm.workload.UnixPaths;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Lists the files of a container's mounts. What all mounts of one volume share is worked out once. */
public final class MountListing {
    /** Fewer files than this are not worth sorting into groups. */
    static final int WORTH_GROUPING = 16;

    private record Alike(String first, int count) {}

    private final MountTable mounts;
    private final Map<String, List<Alike>> groupsOfVolume = new ConcurrentHashMap<>();

    public MountListing(MountTable mounts) {
        this.mounts = mounts;
    }

    /** The mount point first, then its files by path. */
    public List<FileGroup> groups(Mount mount) {
        if (!repeatable(mount)) {
            return Lists.map(mounts.list(mount), file -> new FileGroup(file, 1));
        }
        List<FileGroup> groups = new ArrayList<>(
                Lists.map(MountContents.among(mounts, mount, List.of()), file -> new FileGroup(file, 1)));
        groupsOfVolume
                .computeIfAbsent(mount.volume().name(), name -> alike(mount.volume()))
                .forEach(alike -> groups.add(new FileGroup(
                        Objects.requireNonNull(mounts.resolve(UnixPaths.join(mount.path(), alike.first))),
                        alike.count)));
        return groups;
    }

    /** The files whose name or key passes a test. */
    public List<FileEntry> named(Predicate<String> wanted) {
        Map<String, List<String>> ofVolume = new HashMap<>();
        BiPredicate<String, @Nullable Projection> fits = (path, projection) -> wanted.test(UnixPaths.name(path))
                || (projection != null && projection.key() != null && wanted.test(projection.key()));
        List<FileEntry> found = new ArrayList<>();
        for (Mount mount : mounts.mounts()) {
            List<FileEntry> candidates = !repeatable(mount)
                    ? mounts.list(mount)
                    : MountContents.among(
                            mounts,
                            mount,
                            ofVolume.computeIfAbsent(
                                    mount.volume().name(),
                                    name -> mount.volume().entries().entrySet().stream()
                                            .filter(entry -> fits.test(
                                                    entry.getKey(),
                                                    entry.getValue().projection()))
                                            .map(Map.Entry::getKey)
                                            .toList()));
            for (FileEntry file : candidates) {
                if (fits.test(file.path(), file.projection())) {
                    found.add(file);
                }
            }
        }
        return found;
    }

    /** Whether the mount shows all of a large projected volume, so that it can share its listing with other such mounts. */
    public boolean repeatable(Mount mount) {
        return mount.volume().entries().size() >= WORTH_GROUPING
                && mount.whole()
                && mount.backing().projected()
                && mounts.showsAllOf(mount);
    }

    private static List<Alike> alike(VolumeState volume) {
        Map<List<Object>, Alike> groups = new LinkedHashMap<>();
        volume.entries().forEach((name, entry) -> {
            Projection projection = entry.projection();
            if (projection != null) {
                groups.merge(
                        List.of(
                                entry.inode().readings(),
                                projection.declared() == null
                                        ? ""
                                        : projection.declared().value()),
                        new Alike(name, 1),
                        (known, more) -> new Alike(known.first, known.count + 1));
            }
        });
        return List.copyOf(groups.values());
    }
}
