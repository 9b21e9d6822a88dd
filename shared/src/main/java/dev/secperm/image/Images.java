package dev.secperm.image;

import dev.secperm.knowledge.ImageName;
import dev.secperm.knowledge.KnownImage;
import dev.secperm.manifest.Placeholders;
import dev.secperm.workload.Container;
import dev.secperm.workload.Workload;

/** Where facts about images come from, beside the table. */
public record Images(ImageUsers users, ImageReader reader) {
    public static final Images NONE = new Images(ImageUsers.NONE, ImageReader.NONE);

    public ImageFacts of(Workload workload, Container container) {
        ImageName name = ImageName.parse(container.image());
        boolean readable =
                reader != ImageReader.NONE && !container.image().isEmpty() && !Placeholders.in(container.image());
        return new ImageFacts(
                container.image(),
                name,
                users.of(name),
                readable ? reader.read(ImageRequest.of(workload, container)) : null,
                KnownImage.find(name));
    }

    /** The same, told what an image runs as. */
    public Images supposing(String image, long uid) {
        return new Images(users.with(image, uid), reader);
    }
}
