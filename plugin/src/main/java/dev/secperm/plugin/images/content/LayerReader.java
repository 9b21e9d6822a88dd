package dev.secperm.plugin.images.content;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.secperm.image.ImageEntry;
import dev.secperm.image.KeptTexts;
import dev.secperm.image.LayerListing;
import dev.secperm.workload.UnixPaths;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.io.input.ProxyInputStream;
import org.jspecify.annotations.Nullable;

/** Streams a layer into its listing. Nothing of it is unpacked to disk. */
public final class LayerReader {
    private static final long LARGEST = 32L << 30;
    private static final long FREE_EXPANSION = 1L << 30;
    private static final int GREATEST_RATIO = 100;
    private static final int ROOM_FOR_TEXTS = 32 << 20;
    private static final int LARGEST_LISTING = 128 << 20;

    private final ImageCache cache;
    private final LongConsumer progress;
    private final Once<Digest, Object> turns = new Once<>();
    private final Map<Digest, LayerListing> known = new ConcurrentHashMap<>();

    /** The consumer is told of the bytes as they come. */
    public LayerReader(ImageCache cache, LongConsumer progress) {
        this.cache = cache;
        this.progress = progress;
    }

    /** A layer that images share is read once. A failure is not kept, since another repository may have it. */
    public LayerListing listing(Layer layer, Blobs blobs) throws IOException {
        synchronized (turns.get(layer.digest(), Object::new)) {
            LayerListing listing = known.get(layer.digest());
            if (listing == null) {
                listing =
                        new LayerListing(cache.get(layer.digest(), KeptTexts.EDITION, out -> read(layer, blobs, out)));
                known.put(layer.digest(), listing);
            }
            return listing;
        }
    }

    public boolean has(Layer layer) {
        return cache.has(layer.digest(), KeptTexts.EDITION);
    }

    private void read(Layer layer, Blobs blobs, OutputStream out) throws IOException {
        if (layer.size() > LARGEST) {
            throw new Unreadable("a layer is larger than " + (LARGEST >> 30) + " GiB");
        }
        Capped packed = new Capped(
                blobs.blob(layer.digest()), layer::size, progress, "a layer is longer than its manifest says");
        try (InputStream verified =
                new VerifiedStream(layer.expanded() ? expanded(packed, packed) : packed, layer.digest())) {
            InputStream tar = layer.expanded() ? verified : expanded(verified, packed);
            list(new TarEntries(tar), new LayerListing.Writer(out));
            tar.transferTo(OutputStream.nullOutputStream());
            verified.transferTo(OutputStream.nullOutputStream());
        } catch (Unreadable e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            throw new Unreadable(
                    "layer " + layer.digest().brief() + " is damaged, or packed in a way that secperm cannot read");
        }
    }

    private static InputStream expanded(InputStream in, Capped packed) throws IOException {
        return new Capped(
                Compression.expand(in),
                () -> Math.min(2 * LARGEST, FREE_EXPANSION + GREATEST_RATIO * packed.count.get()),
                bytes -> {},
                "a layer expands to more than " + (FREE_EXPANSION >> 30) + " GiB and " + GREATEST_RATIO
                        + " times its size");
    }

    private static void list(TarEntries tar, LayerListing.Writer listing) throws IOException {
        for (TarArchiveEntry entry = tar.next(); entry != null; entry = tar.next()) {
            String path = UnixPaths.absolute("/" + entry.getName());
            ImageEntry.Type type = typeOf(entry);
            listing.add(
                    path,
                    new ImageEntry(
                            type,
                            entry.getMode() & 07777,
                            entry.getLongUserId(),
                            entry.getLongGroupId(),
                            type == ImageEntry.Type.HARD_LINK
                                    ? UnixPaths.absolute("/" + entry.getLinkName())
                                    : entry.getLinkName(),
                            type == ImageEntry.Type.FILE
                                            && !entry.isSparse()
                                            && (listing.size() < ROOM_FOR_TEXTS || path.startsWith("/etc/"))
                                    ? text(path, entry.getSize(), tar.content())
                                    : null,
                            tar.capabilities(entry),
                            0));
            if (listing.size() > LARGEST_LISTING) {
                throw new Unreadable(
                        "the names and scripts of a layer take more than " + (LARGEST_LISTING >> 20) + " MiB");
            }
        }
        listing.finish();
    }

    private static ImageEntry.Type typeOf(TarArchiveEntry entry) {
        if (entry.isSymbolicLink() || entry.isLink()) {
            return entry.isLink() ? ImageEntry.Type.HARD_LINK : ImageEntry.Type.LINK;
        } else if (entry.isCharacterDevice() || entry.isBlockDevice() || entry.isFIFO()) {
            return ImageEntry.Type.DEVICE;
        }
        return entry.isDirectory() ? ImageEntry.Type.DIRECTORY : ImageEntry.Type.FILE;
    }

    private static @Nullable String text(String path, long size, InputStream content) throws IOException {
        byte[] head = content.readNBytes(KeptTexts.HEAD);
        if (!KeptTexts.wanted(path, size, new String(head, ISO_8859_1))) {
            return null;
        }
        byte[] whole = Arrays.copyOf(head, (int) size);
        content.readNBytes(whole, head.length, whole.length - head.length);
        return KeptTexts.kept(path, whole);
    }

    private static final class Capped extends ProxyInputStream {
        private final AtomicLong count = new AtomicLong();
        private final LongSupplier most;
        private final LongConsumer progress;
        private final String excess;

        Capped(InputStream in, LongSupplier most, LongConsumer progress, String excess) {
            super(in);
            this.most = most;
            this.progress = progress;
            this.excess = excess;
        }

        @Override
        protected void afterRead(int taken) throws IOException {
            progress.accept(Math.max(0, taken));
            if (count.addAndGet(Math.max(0, taken)) > most.getAsLong()) {
                throw new Unreadable(excess);
            }
        }
    }
}
