package dev.secperm.image.saved;

import dev.secperm.image.Image;
import dev.secperm.image.ImageReader;
import dev.secperm.image.ImageRequest;
import dev.secperm.manifest.Mapping;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/** Hands the engine each image as a snapshot will hold it, and notes what the engine asks. */
public final class ImageRecorder implements ImageReader {
    private final ImageReader source;
    private final Map<String, Optional<Image>> images = new ConcurrentSkipListMap<>();

    public ImageRecorder(ImageReader source) {
        this.source = source;
    }

    /** A snapshot has one build for each name: the first that is asked for. */
    @Override
    public @Nullable Image read(ImageRequest request) {
        return images.computeIfAbsent(
                        request.reference(),
                        name -> Optional.ofNullable(source.read(request)).map(ImageRecorder::blanked))
                .orElse(null);
    }

    public List<Mapping> manifests() {
        List<Mapping> manifests = new ArrayList<>();
        images.forEach((reference, image) -> image.ifPresent(
                read -> manifests.add(SavedImages.manifest(reference, read.config(), (NotedFiles) read.files()))));
        return manifests;
    }

    private static @Nullable Image blanked(Image image) {
        Blanker blanker = new Blanker(image);
        return Image.of(blanker.config(), new NotedFiles(image, blanker));
    }
}
