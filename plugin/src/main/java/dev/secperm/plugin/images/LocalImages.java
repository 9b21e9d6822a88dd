package dev.secperm.plugin.images;

import dev.secperm.knowledge.ImageName;
import dev.secperm.plugin.host.Failure;
import dev.secperm.plugin.host.Host;
import dev.secperm.plugin.images.archive.Layout;
import dev.secperm.plugin.images.content.ImageManifests;
import dev.secperm.plugin.images.content.Platform;
import dev.secperm.plugin.images.content.StoredImage;
import dev.secperm.plugin.images.content.Unreadable;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The layouts and archives that {@code --images} names. */
final class LocalImages {
    private final Map<ImageName, Layout> byName = new HashMap<>();
    private final List<Layout> others = new ArrayList<>();

    /** Each statement is {@code [IMAGE=]PATH}. */
    LocalImages(List<String> statements, Host host) {
        for (String statement : statements) {
            int sign = Files.exists(host.path(statement)) ? -1 : statement.indexOf('=');
            String file = statement.substring(sign + 1);
            try {
                Layout layout = new Layout(host.path(file));
                if (sign < 0) {
                    others.add(layout);
                } else {
                    byName.put(ImageName.parse(statement.substring(0, sign)), layout);
                }
            } catch (Unreadable | FileSystemException e) {
                throw Failure.usage(
                        "--images " + file + ": " + (e instanceof Unreadable ? e.getMessage() : Failure.reason(e)));
            } catch (IOException | RuntimeException e) {
                throw Failure.usage(
                        "--images " + file + ": it is damaged, or is neither an OCI layout nor from `docker save`");
            }
        }
    }

    /** Null if none has it. An image without a name can only be meant where the input has no other. */
    @Nullable
    StoredImage find(ImageName name, boolean onlyImage, ImageManifests manifests, Platform platform)
            throws IOException {
        Layout stated = byName.get(name);
        if (stated != null) {
            StoredImage image = stated.named(name, manifests, platform);
            image = image != null ? image : stated.nameless(name, manifests, platform);
            return Optional.ofNullable(image != null ? image : stated.sole(manifests, platform))
                    .orElseThrow(
                            () -> new Unreadable("the path given for it holds several images, and none of this name"));
        }
        for (Layout layout : others) {
            StoredImage image = layout.named(name, manifests, platform);
            if (image != null) {
                return image;
            }
        }
        return onlyImage && others.size() == 1 && name.digest().isEmpty()
                ? others.get(0).nameless(name, manifests, platform)
                : null;
    }
}
