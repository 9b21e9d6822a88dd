package dev.secperm.image;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The engine's only way to images. It may be called from several threads, and answers one request always alike. */
public interface ImageReader {
    /** For a run that reads no image. */
    ImageReader NONE = request -> null;

    /** Null if the image cannot be had. */
    @Nullable
    Image read(ImageRequest request);

    /** Asks the other for what this one cannot give. */
    default ImageReader or(ImageReader other) {
        return this == NONE
                ? other
                : request -> Optional.ofNullable(read(request)).orElseGet(() -> other.read(request));
    }
}
