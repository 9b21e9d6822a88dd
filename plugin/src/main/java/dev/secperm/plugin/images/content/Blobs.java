package dev.secperm.plugin.images.content;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** Where an image's content is kept. What it gives is not verified yet. */
public interface Blobs {
    InputStream manifest(Digest digest) throws IOException;

    InputStream blob(Digest digest) throws IOException;

    /** Whether it is worth asking for. A layout may lack other platforms' manifests. */
    default boolean mayHave(Digest digest) {
        return true;
    }

    /** For a source that cannot seek, such as a gzipped archive: the order in which to read all these layers. Else empty. */
    default List<Layer> readingOrder(List<Layer> layers) {
        return List.of();
    }
}
