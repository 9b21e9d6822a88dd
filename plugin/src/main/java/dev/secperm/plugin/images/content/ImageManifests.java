package dev.secperm.plugin.images.content;

import dev.secperm.manifest.Field;
import dev.secperm.manifest.JsonReader;
import dev.secperm.manifest.Mapping;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Goes from an index to one platform's manifest and its configuration. Each document is fetched once, and verified. */
public final class ImageManifests {
    private static final int LONGEST = 4 << 20;
    private static final int DEEPEST_INDEX = 3;

    private final ImageCache cache;
    private final Once<Digest, Object> turns = new Once<>();
    private final Map<Digest, Mapping> known = new ConcurrentHashMap<>();

    /** Opens a document that the cache lacks. */
    public interface Opener {
        InputStream open() throws IOException;
    }

    public ImageManifests(ImageCache cache) {
        this.cache = cache;
    }

    public StoredImage image(Blobs blobs, Digest top, Platform platform) throws IOException {
        Mapping manifest = document(top, () -> blobs.manifest(top));
        for (int depth = 0; manifest.has("manifests"); depth++) {
            if (depth == DEEPEST_INDEX) {
                throw new Unreadable("its indexes are nested more than " + DEEPEST_INDEX + " deep");
            }
            Digest chosen = choose(blobs, manifest.mappings("manifests"), platform);
            manifest = document(chosen, () -> blobs.manifest(chosen));
        }
        if (!manifest.has("config")) {
            throw new Unreadable(
                    manifest.has("fsLayers")
                            ? "it is in the retired schema 1 format"
                            : "its manifest is not an image's");
        }
        List<Layer> layers = new ArrayList<>();
        for (Mapping layer : manifest.mappings("layers")) {
            Field<Long> size = layer.number("size");
            layers.add(new Layer(Digest.required(layer.text("digest", "")), size == null ? 0 : size.value(), false));
        }
        Digest id = Digest.required(manifest.mapping("config").text("digest", ""));
        return StoredImage.of(id, document(id, () -> blobs.blob(id)), layers, blobs);
    }

    /** A failure is not kept, since another repository may have the same document. */
    public Mapping document(Digest digest, Opener opener) throws IOException {
        synchronized (turns.get(digest, Object::new)) {
            Mapping document = known.get(digest);
            if (document == null) {
                ByteBuffer kept = cache.get(digest, "json", out -> out.write(digest.verified(read(opener))));
                byte[] bytes = new byte[kept.remaining()];
                kept.get(bytes);
                document = JsonReader.object(bytes);
                known.put(digest, document);
            }
            return document;
        }
    }

    public static byte[] read(Opener opener) throws IOException {
        try (InputStream in = opener.open()) {
            byte[] bytes = in.readNBytes(LONGEST + 1);
            if (bytes.length > LONGEST) {
                throw new Unreadable("its manifest or configuration is larger than " + (LONGEST >> 20) + " MiB");
            }
            return bytes;
        }
    }

    /**
     * Chooses the entry of an index that suits the platform best. If the platform is only a guess, any Linux build will
     * do.
     */
    public static Digest choose(Blobs blobs, List<Mapping> entries, Platform wanted) throws Unreadable {
        Digest best = null;
        int bestRank = Integer.MAX_VALUE;
        for (Mapping entry : entries) {
            Mapping platform = entry.mapping("platform");
            Digest digest = Digest.parse(entry.text("digest", ""));
            int rank = platform.has("architecture")
                    ? wanted.rank(Platform.of(platform.text("architecture", ""), platform.text("variant", "")))
                    : 100;
            rank = rank < 0 && wanted.guessed() ? 200 : rank;
            if (digest != null
                    && rank >= 0
                    && rank < bestRank
                    && platform.text("os", "linux").equals("linux")
                    && !entry.mapping("annotations").has("vnd.docker.reference.type")
                    && blobs.mayHave(digest)) {
                best = digest;
                bestRank = rank;
            }
        }
        if (best == null) {
            throw new Unreadable("it has no build for " + wanted);
        }
        return best;
    }
}
