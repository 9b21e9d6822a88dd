package dev.secperm.image;

import org.jspecify.annotations.Nullable;

/** The engine's only way to images. It may be called from several threads, and answers one request always alike. */
public interface ImageReader {
    /** For a run that reads no image. */
    ImageReader NONE = request -> null;

    /** Null if the image cannot be had. */
    @Nullable
    Image read(ImageRequest request);
}
