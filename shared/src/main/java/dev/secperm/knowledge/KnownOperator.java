package dev.secperm.knowledge;

import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Resource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A row of {@code operators.yaml}: kinds that make pods which their objects do not spell out.
 *
 * @param selector finds an object's pods, with {@code NAME} for its name; empty if no label does
 */
public record KnownOperator(String group, List<String> kinds, String selector, boolean chart) {
    public static final List<KnownOperator> ALL = Table.load(
            "operators.yaml",
            row -> new KnownOperator(
                    row.text("group", ""), row.texts("kinds"), row.text("selector", ""), row.isTrue("chart")));

    public static @Nullable KnownOperator find(Resource object) {
        return ALL.stream()
                .filter(row -> row.kinds.contains(object.ref().kind())
                        && Glob.matches(row.group, Kind.groupOf(object.apiVersion())))
                .findFirst()
                .orElse(null);
    }
}
