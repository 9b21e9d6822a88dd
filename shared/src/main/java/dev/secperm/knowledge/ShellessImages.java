package dev.secperm.knowledge;

import java.util.List;

/** The rows of {@code shelless.yaml}: images that have no {@code sh}. */
public final class ShellessImages {
    private static final List<String> PATTERNS = Table.load("shelless.yaml", row -> row.texts("images")).stream()
            .flatMap(List::stream)
            .toList();

    private ShellessImages() {}

    public static boolean contain(ImageName image) {
        return !image.tag().contains("debug")
                && !image.tag().contains("-dev")
                && Glob.any(PATTERNS, image.repository() + ":" + image.tag());
    }
}
