package dev.secperm.image;

import dev.secperm.knowledge.ImageName;
import dev.secperm.knowledge.KnownImage;
import dev.secperm.manifest.Placeholders;
import dev.secperm.workload.Container;
import dev.secperm.workload.Workload;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where facts about images come from, beside the table. */
public record Images(ImageUsers users, ImageReader reader) {
    public static final Images NONE = new Images(ImageUsers.NONE, ImageReader.NONE);

    public ImageFacts of(Workload workload, Container container) {
        ImageName name = ImageName.parse(container.image());
        return new ImageFacts(
                container.image(), name, users.of(name), read(workload, container), KnownImage.find(name));
    }

    /** Reads the image, and looks for the container's program in it, as any judgement of the container will. */
    public void readAhead(Workload workload, Container container) {
        Image image = read(workload, container);
        if (image != null) {
            Stream.of(
                            container.node().texts("command"),
                            image.config().entrypoint(),
                            container.node().texts("args"),
                            image.config().cmd())
                    .flatMap(List::stream)
                    .limit(1)
                    .forEach(program -> image.hasProgram(program));
        }
    }

    private @Nullable Image read(Workload workload, Container container) {
        return reader == ImageReader.NONE
                        || container.image().isEmpty()
                        || Placeholders.in(container.image())
                        || workload.windows()
                ? null
                : reader.read(ImageRequest.of(workload, container));
    }

    /** These sources, with the added statement that an image runs as this uid. */
    public Images supposing(String image, long uid) {
        return new Images(users.with(image, uid), reader);
    }
}
