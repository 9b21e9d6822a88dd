package dev.secperm.plugin.images;

import dev.secperm.plugin.images.content.Platform;
import dev.secperm.plugin.images.registry.Mirrors;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where the user allows images to come from.
 *
 * @param paths each is {@code [IMAGE=]PATH}
 * @param platform null to go by the node
 */
public record ImageSettings(
        List<String> paths,
        boolean pull,
        Mirrors mirrors,
        @Nullable Platform platform,
        boolean pullSecrets) {
    public boolean any() {
        return pull || !paths.isEmpty();
    }
}
