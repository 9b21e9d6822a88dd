package dev.secperm.finding;

import dev.secperm.evidence.Lists;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The findings of one pod, by where they are. */
public final class Neighbours {
    private final Map<List<@Nullable String>, List<Finding>> byPlace = new HashMap<>();

    private Neighbours(List<Finding> findings) {
        for (Finding finding : findings) {
            if (finding.place().volume() != null) {
                byPlace.computeIfAbsent(file(finding), key -> new ArrayList<>()).add(finding);
                byPlace.computeIfAbsent(volume(finding), key -> new ArrayList<>())
                        .add(finding);
            }
        }
    }

    /** The findings that no other explains, so that one mistake gives one finding. */
    public static List<Finding> unexplained(List<Finding> findings) {
        Neighbours all = new Neighbours(findings);
        return Lists.filter(findings, finding -> !finding.type().explained(finding, all));
    }

    public boolean atSameFile(Finding finding, Predicate<Finding> test) {
        return Lists.any(byPlace.getOrDefault(file(finding), List.of()), test);
    }

    public boolean onSameVolume(Finding finding, Predicate<Finding> test) {
        return Lists.any(byPlace.getOrDefault(volume(finding), List.of()), test);
    }

    private static List<@Nullable String> file(Finding finding) {
        return Arrays.asList(
                finding.place().volume(),
                finding.place().container(),
                finding.place().path());
    }

    private static List<@Nullable String> volume(Finding finding) {
        return Collections.singletonList(finding.place().volume());
    }
}
