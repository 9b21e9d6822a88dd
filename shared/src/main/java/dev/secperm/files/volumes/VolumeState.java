package dev.secperm.files.volumes;

import dev.secperm.files.access.Inode;
import dev.secperm.manifest.Field;
import dev.secperm.workload.Volume;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A volume's root and the files in it.
 *
 * @param entries files and directories by their path in the volume
 * @param unnamed the files whose names are not known; null if there are none
 * @param writer an init container that may have put files here
 * @param texts by path, the ConfigMap values that a command has copied or joined into a file
 */
public record VolumeState(
        Volume volume,
        Backing backing,
        Inode root,
        SortedMap<String, Entry> entries,
        @Nullable Entry unnamed,
        @Nullable String writer,
        Map<String, List<Field<String>>> texts) {

    /** A file, and how the kubelet came to write it, if it did. */
    public record Entry(Inode inode, @Nullable Projection projection) {}

    public static VolumeState of(Volume volume, Backing backing, Inode root, @Nullable Inode unnamed) {
        return new VolumeState(
                volume,
                backing,
                root,
                Collections.emptySortedMap(),
                unnamed == null ? null : new Entry(unnamed, null),
                null,
                Map.of());
    }

    public String name() {
        return volume.name();
    }

    /** A copy in which the file at this path, or the root for an empty path, is replaced. */
    public VolumeState with(String path, Inode inode) {
        if (path.isEmpty()) {
            return new VolumeState(volume, backing, inode, entries, unnamed, writer, texts);
        }
        SortedMap<String, Entry> copy = new TreeMap<>(entries);
        copy.put(path, new Entry(inode, null));
        return new VolumeState(volume, backing, root, copy, unnamed, writer, texts);
    }

    /** A copy in which the chosen files are changed; the root's path is empty. */
    public VolumeState changeEach(Predicate<String> chosen, UnaryOperator<Inode> change) {
        SortedMap<String, Entry> copy = new TreeMap<>(entries);
        copy.replaceAll((path, entry) -> chosen.test(path) ? new Entry(change.apply(entry.inode()), null) : entry);
        return new VolumeState(
                volume, backing, chosen.test("") ? change.apply(root) : root, copy, unnamed, writer, texts);
    }

    public VolumeState withUnnamed(Inode inode) {
        return new VolumeState(volume, backing, root, entries, new Entry(inode, null), writer, texts);
    }

    public VolumeState writtenBy(String container) {
        return new VolumeState(volume, backing, root, entries, unnamed, container, texts);
    }

    public VolumeState withText(String path, List<Field<String>> parts) {
        Map<String, List<Field<String>>> copy = new HashMap<>(texts);
        copy.put(path, parts);
        return new VolumeState(volume, backing, root, entries, unnamed, writer, copy);
    }
}
