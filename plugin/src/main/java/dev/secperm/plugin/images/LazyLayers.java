package dev.secperm.plugin.images;

import dev.secperm.image.LayerListing;
import dev.secperm.plugin.images.content.Digest;
import dev.secperm.plugin.images.content.Layer;
import dev.secperm.plugin.images.content.LayerReader;
import dev.secperm.plugin.images.content.Once;
import dev.secperm.plugin.images.content.StoredImage;
import dev.secperm.plugin.images.content.Unreadable;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Fetches an image's layers as they are asked for. After one has failed it fetches no more. */
final class LazyLayers {
    /** Once this many layers have been searched, the next ones are likely to be needed too, and are fetched ahead. */
    private static final int LAYERS_BEFORE_GUESSING = 2;

    private static final int AHEAD = 3;
    private static final int SMALL = 1 << 20;
    private static final Duration LONGEST = Duration.ofMinutes(30);

    private final StoredImage image;
    private final LayerReader reader;
    private final Executor background;
    private final Consumer<IOException> failures;
    private final Once<Digest, LayerListing> fetched = new Once<>();
    private final Map<Integer, LayerListing> asked = new ConcurrentHashMap<>();
    private Duration spent = Duration.ZERO;
    private boolean failed;

    LazyLayers(StoredImage image, LayerReader reader, Executor background, Consumer<IOException> failures) {
        this.image = image;
        this.reader = reader;
        this.background = background;
        this.failures = failures;
    }

    @Nullable
    LayerListing get(int index) {
        LayerListing listing = asked.get(index);
        return listing != null ? listing : load(index);
    }

    private synchronized @Nullable LayerListing load(int index) {
        if (failed || asked.containsKey(index)) {
            return asked.get(index);
        }
        long start = System.nanoTime();
        try {
            if (spent.compareTo(LONGEST) > 0) {
                throw new Unreadable("its layers take more than " + LONGEST.toMinutes() + " minutes to read");
            }
            for (Layer layer : asked.isEmpty() ? image.blobs().readingOrder(image.layers()) : List.<Layer>of()) {
                fetch(layer);
            }
            fetchSmallOnesBelow(index);
            asked.put(index, fetch(image.layers().get(index)));
        } catch (IOException e) {
            failed = true;
            failures.accept(e);
        }
        spent = spent.plusNanos(System.nanoTime() - start);
        return asked.get(index);
    }

    /** Fetches the next small layers in the background, since their time goes mostly into round trips. */
    private void fetchSmallOnesBelow(int index) {
        if (asked.size() >= LAYERS_BEFORE_GUESSING && !reader.has(image.layers().get(index))) {
            image.layers().subList(Math.max(0, index - AHEAD), index).stream()
                    .filter(layer -> layer.size() <= SMALL)
                    .forEach(layer -> background.execute(new FutureTask<>(() -> fetch(layer))));
        }
    }

    private LayerListing fetch(Layer layer) throws IOException {
        return fetched.get(layer.digest(), () -> reader.listing(layer, image.blobs()));
    }
}
