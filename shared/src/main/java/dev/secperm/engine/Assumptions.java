package dev.secperm.engine;

import dev.secperm.image.ImageReader;
import dev.secperm.image.Images;
import dev.secperm.rbac.User;
import org.jspecify.annotations.Nullable;

/** What the user has stated beside the snapshot. The actor is null for whoever calls the cluster. */
public record Assumptions(
        Images images, boolean openshift, @Nullable User actor) {
    public static final Assumptions NONE = new Assumptions(Images.NONE, false, null);

    public Assumptions reading(ImageReader reader) {
        return new Assumptions(new Images(images.users(), reader), openshift, actor);
    }
}
