package dev.secperm.plugin.images.content;

import dev.secperm.image.ImageConfig;
import dev.secperm.manifest.Mapping;
import java.util.List;

/** One platform's image, of which the configuration has been read. The layers go from the oldest to the newest. */
public record StoredImage(Digest id, ImageConfig config, List<Layer> layers, Blobs blobs) {
    private static final int MOST_LAYERS = 256;

    public static StoredImage of(Digest id, Mapping config, List<Layer> layers, Blobs blobs) throws Unreadable {
        if (layers.size() > MOST_LAYERS) {
            throw new Unreadable("it has more than " + MOST_LAYERS + " layers");
        } else if (!config.has("rootfs") || !config.text("os", "linux").equals("linux")) {
            throw new Unreadable("it is not a Linux image");
        }
        return new StoredImage(id, ImageConfig.of(config), layers, blobs);
    }
}
