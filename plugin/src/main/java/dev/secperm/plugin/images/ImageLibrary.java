package dev.secperm.plugin.images;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.secperm.evidence.Lists;
import dev.secperm.image.Image;
import dev.secperm.image.ImageReader;
import dev.secperm.image.ImageRequest;
import dev.secperm.image.Images;
import dev.secperm.image.Layers;
import dev.secperm.knowledge.ImageName;
import dev.secperm.manifest.BadInputException;
import dev.secperm.plugin.host.Failure;
import dev.secperm.plugin.host.Host;
import dev.secperm.plugin.host.Progress;
import dev.secperm.plugin.images.content.ImageCache;
import dev.secperm.plugin.images.content.ImageManifests;
import dev.secperm.plugin.images.content.LayerReader;
import dev.secperm.plugin.images.content.Once;
import dev.secperm.plugin.images.content.Platform;
import dev.secperm.plugin.images.content.StoredImage;
import dev.secperm.plugin.images.content.Unreadable;
import dev.secperm.plugin.images.registry.Registries;
import dev.secperm.workload.Workload;
import java.io.IOException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** Answers the engine from {@code --images}, else from registries. What cannot be had costs one line on standard error. */
public final class ImageLibrary implements ImageReader, AutoCloseable {
    private static final int IMAGES_AT_ONCE = 4;
    private static final int MOST_NOTES = 20;

    private final Host host;
    private final ImageSettings settings;
    private final Surroundings surroundings;
    private final LocalImages local;
    private final ImageCache cache;
    private final ImageManifests manifests;
    private final LayerReader layers;
    private final Progress progress;
    private final @Nullable Registries registries;
    private final ExecutorService background = Executors.newFixedThreadPool(IMAGES_AT_ONCE, ImageLibrary::daemon);
    private final Once<Wanted, Optional<Image>> images = new Once<>();
    private final Set<String> notes = new ConcurrentSkipListSet<>();
    private final Set<String> told = new HashSet<>();

    private record Wanted(
            String reference, String running, Platform platform, String namespace, List<String> pullSecrets) {}

    public ImageLibrary(ImageSettings settings, Surroundings surroundings, Host host) {
        this.host = host;
        this.settings = settings;
        this.surroundings = surroundings;
        this.local = new LocalImages(settings.paths(), host);
        this.cache = ImageCache.of(host);
        this.manifests = new ImageManifests(cache);
        this.progress = new Progress(host);
        this.layers = new LayerReader(cache, progress::addImageBytes);
        this.registries = settings.pull() ? new Registries(host, settings.mirrors(), manifests, notes::add) : null;
    }

    @Override
    public @Nullable Image read(ImageRequest request) {
        Wanted wanted = new Wanted(
                request.reference(),
                request.running(),
                platform(request),
                settings.pullSecrets() ? request.namespace() : "",
                settings.pullSecrets() ? request.pullSecrets() : List.of());
        try {
            return images.get(wanted, () -> Optional.ofNullable(open(wanted))).orElse(null);
        } catch (IOException e) {
            note(wanted, "could not read image ", e);
            return null;
        }
    }

    /** Reads the images of these workloads side by side, so that the engine need not wait for one after the other. */
    public void readAhead(Images from, List<Workload> workloads) {
        Map<List<String>, Runnable> work = new LinkedHashMap<>();
        workloads.forEach(workload -> workload.containers()
                .forEach(container -> work.putIfAbsent(
                        List.of(
                                container.image(),
                                ImageRequest.of(workload, container).running()),
                        () -> from.readAhead(workload, container))));
        ExecutorService pool = Executors.newFixedThreadPool(IMAGES_AT_ONCE, ImageLibrary::daemon);
        try {
            // A fault shows again when the engine asks, and is reported there.
            CompletableFuture.allOf(work.values().stream()
                            .map(each -> CompletableFuture.runAsync(each, work.size() == 1 ? Runnable::run : pool)
                                    .exceptionally(fault -> null))
                            .toArray(CompletableFuture<?>[]::new))
                    .join();
        } finally {
            pool.shutdown();
        }
        tell();
    }

    /** Clears the line of progress, and says what could not be had since the last time. */
    public void tell() {
        progress.close();
        List<String> news = Lists.filter(List.copyOf(notes), told::add);
        news.stream().limit(MOST_NOTES).forEach(note -> host.tell("note", note));
        if (news.size() > MOST_NOTES) {
            host.tell("note", (news.size() - MOST_NOTES) + " more images could not be read");
        }
    }

    @Override
    public void close() {
        background.shutdownNow();
        Optional.ofNullable(registries).ifPresent(Registries::close);
        cache.close();
        tell();
    }

    private Platform platform(ImageRequest request) {
        Platform stated = settings.platform();
        return stated != null
                ? stated
                : requireNonNullElse(
                        Platform.parse(
                                request.architecture().isEmpty()
                                        ? surroundings.architecture(request.node())
                                        : request.architecture()),
                        Platform.USUAL);
    }

    private @Nullable Image open(Wanted wanted) throws IOException {
        StoredImage stored = find(wanted);
        LazyLayers lazy = new LazyLayers(
                stored, layers, background, failure -> note(wanted, "could not read all of image ", failure));
        Layers files = new Layers(stored.layers().size(), lazy::get);
        Image image = Image.of(stored.config(), files);
        if (image == null && files.whole()) {
            throw new Unreadable("its /etc/passwd or /etc/group is too large, or is not text");
        }
        return image;
    }

    private StoredImage find(Wanted wanted) throws IOException {
        ImageName name = ImageName.parse(wanted.reference());
        try {
            StoredImage found = local.find(name, surroundings.oneImage(), manifests, wanted.platform());
            if (found == null && registries == null) {
                throw new Unreadable(
                        "--images holds no image of this name; give one this name with --images IMAGE=PATH");
            }
            return found != null
                    ? found
                    : requireNonNull(registries)
                            .find(
                                    name,
                                    wanted.running(),
                                    wanted.platform(),
                                    surroundings.secrets(wanted.namespace(), wanted.pullSecrets()));
        } catch (BadInputException e) {
            throw new Unreadable("its manifest or configuration is malformed");
        }
    }

    private void note(Wanted wanted, String start, IOException failure) {
        ImageName name = ImageName.parse(wanted.reference());
        boolean hubAssumed = registries != null
                && name.registry().isEmpty()
                && !wanted.reference().contains("docker.io/");
        notes.add(start
                + wanted.reference().replaceFirst("^[^@]*@(?=[^@]*/)", "")
                + (hubAssumed ? " (taken for " + name.location() + "): " : ": ")
                + (failure instanceof Unreadable ? failure.getMessage() : Failure.reason(failure)));
    }

    private static Thread daemon(Runnable work) {
        Thread thread = new Thread(work, "image");
        thread.setDaemon(true);
        return thread;
    }
}
