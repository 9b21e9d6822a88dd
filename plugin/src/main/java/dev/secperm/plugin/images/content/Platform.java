package dev.secperm.plugin.images.content;

import dev.secperm.evidence.Lists;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The kind of node for which an image is chosen from an index.
 *
 * @param guessed whether nothing says that the node is of this kind
 */
public record Platform(String architecture, String variant, boolean guessed) {
    public static final Platform USUAL = new Platform("amd64", "", true);

    private static final Pattern FORM = Pattern.compile("(?:linux/)?([a-z0-9_]+)(?:/(v[0-9.]+))?");
    private static final Map<String, String> ALIASES = Map.of("x86_64", "amd64", "aarch64", "arm64", "i386", "386");

    /** As {@code linux/arm64}, {@code linux/arm/v7} or {@code arm64}; null for anything else. */
    public static @Nullable Platform parse(String text) {
        Matcher form = FORM.matcher(text);
        return form.matches() && !text.equals("linux") ? of(form.group(1), Objects.toString(form.group(2), "")) : null;
    }

    public static Platform of(String architecture, String variant) {
        String name = ALIASES.getOrDefault(architecture, architecture);
        boolean base = (name.equals("amd64") && variant.equals("v1")) || (name.equals("arm64") && variant.equals("v8"));
        return new Platform(name, name.equals("arm") && variant.isEmpty() ? "v7" : base ? "" : variant, false);
    }

    /** How well an image suits this node, as containerd sees it: 0 is best, and -1 is not at all. */
    int rank(Platform image) {
        List<String> older = switch (architecture) {
            case "amd64" -> List.of("amd64", "386");
            case "arm64" -> List.of("arm64", "arm/v8", "arm/v7", "arm/v6", "arm/v5");
            case "arm" -> Lists.filter(List.of("arm/v7", "arm/v6", "arm/v5"), name -> name.compareTo(name()) < 0);
            default -> List.of();
        };
        return Lists.join(List.of(name()), older).indexOf(image.name());
    }

    private String name() {
        return architecture + (variant.isEmpty() ? "" : "/" + variant);
    }

    @Override
    public String toString() {
        return "linux/" + name();
    }
}
