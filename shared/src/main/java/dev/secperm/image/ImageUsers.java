package dev.secperm.image;

import dev.secperm.knowledge.ImageName;
import dev.secperm.workload.UnixPaths;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the user has stated that images run as. */
public record ImageUsers(Map<ImageName, Stated> stated) {
    public static final ImageUsers NONE = new ImageUsers(Map.of());
    private static final Pattern FORM = Pattern.compile("(.+)=(\\d{1,10})(?::(\\d{1,10}))?");

    public record Stated(long uid, @Nullable Long gid) {}

    /** Reads statements of the form {@code IMAGE=UID[:GID]}. */
    public static ImageUsers parse(List<String> statements) {
        Map<ImageName, Stated> stated = new HashMap<>();
        for (String statement : statements) {
            Matcher form = FORM.matcher(statement);
            if (!form.matches()) {
                throw new IllegalArgumentException(
                        "'" + statement + "' is not IMAGE=UID or IMAGE=UID:GID, with numeric ids");
            }
            Long gid = form.group(3) == null ? null : Long.valueOf(form.group(3));
            ImageName name = ImageName.parse(form.group(1));
            Stated user = new Stated(Long.parseLong(form.group(2)), gid);
            stated.put(name, user);
            if (!UnixPaths.name(form.group(1)).contains(":")) {
                stated.put(anyTag(name), user);
            }
        }
        return new ImageUsers(stated);
    }

    public ImageUsers with(String image, long uid) {
        Map<ImageName, Stated> more = new HashMap<>(stated);
        more.put(ImageName.parse(image), new Stated(uid, uid));
        return new ImageUsers(more);
    }

    /** A statement without a tag covers every tag that has none of its own. */
    public @Nullable Stated of(ImageName image) {
        if (stated.isEmpty()) {
            return null;
        }
        return Stream.of(
                        image,
                        new ImageName(image.registry(), image.repository(), "", image.digest()),
                        new ImageName(image.registry(), image.repository(), image.tag(), ""),
                        anyTag(image))
                .map(stated::get)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    private static ImageName anyTag(ImageName image) {
        return new ImageName(image.registry(), image.repository(), "*", "");
    }
}
