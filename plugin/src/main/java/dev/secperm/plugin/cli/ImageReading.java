package dev.secperm.plugin.cli;

import dev.secperm.evidence.Lists;
import dev.secperm.image.ImageReader;
import dev.secperm.image.Images;
import dev.secperm.image.saved.SavedImages;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.Resource;
import dev.secperm.plugin.api.ApiClient;
import dev.secperm.plugin.host.Host;
import dev.secperm.plugin.images.ImageLibrary;
import dev.secperm.plugin.images.ImageSettings;
import dev.secperm.plugin.live.PodSurroundings;
import dev.secperm.workload.Workload;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where one command gets the images of its subjects from. */
final class ImageReading implements AutoCloseable {
    private final @Nullable ImageLibrary library;
    private final List<Resource> subjects;
    private final SavedImages saved;

    ImageReading(
            ImageSettings settings, List<Resource> subjects, List<Resource> given, @Nullable ApiClient api, Host host) {
        this.subjects = subjects;
        this.library = settings.any()
                ? new ImageLibrary(settings, new PodSurroundings(Lists.join(subjects, given), workloads(), api), host)
                : null;
        this.saved = SavedImages.in(Lists.join(given, subjects));
    }

    /** What a snapshot has saved counts only for an image that cannot be read now. */
    ImageReader reader() {
        ImageReader live = library == null ? ImageReader.NONE : library;
        return saved.byName().isEmpty() ? live : live.or(saved);
    }

    /** Whether images come from a registry or an archive. */
    boolean fetches() {
        return library != null;
    }

    void readAhead(Images images) {
        if (library != null) {
            library.readAhead(images, workloads());
        }
    }

    /** Clears the progress, and names the images that could not be read. */
    void tell() {
        Optional.ofNullable(library).ifPresent(ImageLibrary::tell);
    }

    @Override
    public void close() {
        Optional.ofNullable(library).ifPresent(ImageLibrary::close);
    }

    /** A malformed subject is skipped here, and reported when it is judged. */
    private List<Workload> workloads() {
        return subjects.stream()
                .flatMap(subject -> {
                    try {
                        return Workload.in(subject).stream();
                    } catch (BadInputException e) {
                        return Stream.empty();
                    }
                })
                .toList();
    }
}
