package dev.secperm.image.saved;

import static java.util.Objects.requireNonNullElse;

import dev.secperm.image.Image;
import dev.secperm.image.ImageEntry;
import dev.secperm.image.ImageFiles;
import dev.secperm.workload.UnixPaths;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * The recorded answers about an image's files. A new question goes to the real image and is recorded; in an image that
 * was restored from a snapshot, its answer is unknown.
 */
final class NotedFiles implements ImageFiles {
    final Map<String, ImageEntry> entries = new ConcurrentSkipListMap<>();
    final Map<String, List<String>> names = new ConcurrentSkipListMap<>();
    final Map<String, List<String>> emptyDirectories = new ConcurrentSkipListMap<>();

    private final @Nullable Image source;
    private final @Nullable Blanker blanker;
    private final AtomicBoolean missed = new AtomicBoolean();

    NotedFiles(@Nullable Image source, @Nullable Blanker blanker) {
        this.source = source;
        this.blanker = blanker;
    }

    @Override
    public ImageEntry entry(String path) {
        ImageEntry entry = entries.get(path);
        if (entry == null && source != null && blanker != null) {
            ImageEntry real = source.files().entry(path);
            entry = real.text() == null ? real : real.withText(blanker.file(path, real.text()));
            entries.put(path, entry);
        } else if (entry == null && lacks(path)) {
            return ImageEntry.MISSING;
        }
        missed.compareAndSet(false, entry == null || entry.type() == ImageEntry.Type.UNKNOWN);
        return entry == null ? ImageEntry.UNKNOWN : entry;
    }

    @Override
    public @Nullable List<String> names(String directory) {
        return names.computeIfAbsent(
                directory, path -> source == null ? null : source.files().names(path));
    }

    @Override
    public List<String> emptyDirectoriesOf(long uid) {
        return requireNonNullElse(
                emptyDirectories.computeIfAbsent(
                        Long.toString(uid),
                        key -> source == null ? null : source.files().emptyDirectoriesOf(uid)),
                List.of());
    }

    @Override
    public boolean whole() {
        return !missed.get();
    }

    /** Whether what was noted of a directory above it says that the path is not there. */
    private boolean lacks(String path) {
        String parent = UnixPaths.parent(path);
        List<String> listed = names.get(parent);
        return !path.equals("/")
                && (listed != null
                        ? !listed.contains(UnixPaths.name(path))
                        : ImageEntry.MISSING.equals(entries.get(parent)) || lacks(parent));
    }
}
