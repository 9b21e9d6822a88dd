package dev.secperm.image;

import dev.secperm.workload.UnixPaths;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Lays an image's layers over each other as containerd does. A layer is asked for only when those above it leave a question open. */
public final class Layers implements ImageFiles {
    private static final String WHITEOUT = ".wh.";
    private static final String OPAQUE = ".wh..wh..opq";
    private static final int MOST_NAMES = 2000;
    private static final int MOST_EMPTY_DIRECTORIES = 20;

    private final int count;
    private final AtomicBoolean lost = new AtomicBoolean();
    private final IntFunction<@Nullable LayerListing> listings;
    private final Map<String, ImageEntry> known = new ConcurrentHashMap<>();

    /** The function gives a layer by its index, the oldest being 0, or null if it cannot be had. */
    public Layers(int count, IntFunction<@Nullable LayerListing> listings) {
        this.count = count;
        this.listings = layer -> {
            LayerListing listing = listings.apply(layer);
            if (listing == null) {
                lost.set(true);
            }
            return listing;
        };
    }

    @Override
    public ImageEntry entry(String path) {
        ImageEntry entry = path.equals("/") ? ImageEntry.IMPLIED : known.get(path);
        if (entry == null) {
            entry = search(path, count - 1);
            known.put(path, entry);
        }
        return entry;
    }

    private ImageEntry search(String path, int top) {
        boolean implied = false;
        for (int layer = top; layer >= 0; layer--) {
            LayerListing listing = listings.apply(layer);
            if (listing == null) {
                return ImageEntry.UNKNOWN;
            }
            ImageEntry entry = UnixPaths.name(path).startsWith(WHITEOUT) ? null : listing.get(path, layer);
            if (entry != null && !(implied && entry.type() != ImageEntry.Type.DIRECTORY)) {
                return entry.type() == ImageEntry.Type.HARD_LINK ? linked(entry, listing) : entry;
            }
            // If a layer has files below a directory but no entry for it, the entry of an older layer counts.
            implied |= listing.hasBelow(path);
            if (entry != null || hides(listing, path)) {
                break;
            }
        }
        return implied ? ImageEntry.IMPLIED : ImageEntry.MISSING;
    }

    /** Resolves a hard link. It has the content that its target had when the link's layer was made. */
    private ImageEntry linked(ImageEntry link, LayerListing listing) {
        ImageEntry target = Optional.ofNullable(listing.get(link.target(), link.layer()))
                .orElseGet(() -> search(link.target(), link.layer() - 1));
        return new ImageEntry(
                target.type() == ImageEntry.Type.LINK ? target.type() : ImageEntry.Type.FILE,
                link.mode(),
                link.uid(),
                link.gid(),
                target.target(),
                target.text(),
                link.capabilities() | target.capabilities(),
                link.layer());
    }

    /** Whether a layer removes what the layers beneath it have at a path. */
    private static boolean hides(LayerListing listing, String path) {
        for (String inner = path; !inner.equals("/"); inner = UnixPaths.parent(inner)) {
            String parent = UnixPaths.parent(inner);
            ImageEntry above = listing.get(parent, 0);
            if (listing.has(UnixPaths.join(parent, WHITEOUT + UnixPaths.name(inner)))
                    || listing.has(UnixPaths.join(parent, OPAQUE))
                    || (above != null && above.type() != ImageEntry.Type.DIRECTORY)) {
                return true;
            }
        }
        return false;
    }

    @Override
    public @Nullable List<String> names(String directory) {
        Set<String> names = new TreeSet<>();
        for (int layer = count - 1; layer >= 0; layer--) {
            LayerListing listing = listings.apply(layer);
            if (listing == null) {
                return null;
            }
            listing.addNames(directory, names, MOST_NAMES);
        }
        return names.size() > MOST_NAMES
                ? null
                : names.stream()
                        .filter(name -> entry(UnixPaths.join(directory, name)).exists())
                        .toList();
    }

    @Override
    public List<String> emptyDirectoriesOf(long uid) {
        return IntStream.range(0, count)
                .mapToObj(listings)
                .filter(Objects::nonNull)
                .flatMap(listing -> listing.emptyDirectoriesOf(uid).limit(MOST_EMPTY_DIRECTORIES))
                .distinct()
                .filter(path -> entry(path).exists() && entry(path).uid() == uid)
                .limit(MOST_EMPTY_DIRECTORIES)
                .toList();
    }

    @Override
    public boolean whole() {
        return !lost.get();
    }
}
