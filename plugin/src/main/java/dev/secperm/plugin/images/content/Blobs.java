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

    /** The order in which these must all be read, if going back is costly; else none. */
    default List<Layer> readingOrder(List<Layer> layers) {
        return List.of();
    }
}
