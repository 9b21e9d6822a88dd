package dev.secperm.finding;

import dev.secperm.evidence.Lists;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;

/** How one object's findings have changed. This is the one answer to "is it worse?". */
public record FindingDelta(List<Finding> added, List<Finding> worse, List<Finding> cured, List<Finding> unchanged) {
    /** Of several findings with one key, those that point at the same value are taken for each other. */
    public static FindingDelta between(List<Finding> before, List<Finding> after) {
        Map<FindingKey, List<Finding>> left = new LinkedHashMap<>();
        before.forEach(finding ->
                left.computeIfAbsent(finding.key(), key -> new ArrayList<>()).add(finding));
        Map<Finding, Finding> earlier = new IdentityHashMap<>();
        pair(
                after,
                left,
                earlier,
                (now, was) -> now.place().source() == was.place().source() && !now.worseThan(was));
        pair(after, left, earlier, (now, was) -> !now.worseThan(was));
        Map<Finding, Finding> unchanged = new IdentityHashMap<>(earlier);
        pair(after, left, earlier, (now, was) -> true);
        return new FindingDelta(
                Lists.filter(after, finding -> !earlier.containsKey(finding)),
                Lists.filter(after, finding -> earlier.containsKey(finding) && !unchanged.containsKey(finding)),
                left.values().stream().flatMap(List::stream).toList(),
                Lists.filter(after, unchanged::containsKey));
    }

    /** The new and the worse ones. */
    public List<Finding> regressions() {
        return Lists.join(added, worse);
    }

    /** The regressions that are more than a note. */
    public List<Finding> harm() {
        return Lists.filter(regressions(), Finding::serious);
    }

    private static void pair(
            List<Finding> after,
            Map<FindingKey, List<Finding>> left,
            Map<Finding, Finding> earlier,
            BiPredicate<Finding, Finding> fits) {
        for (Finding now : after) {
            List<Finding> candidates = earlier.containsKey(now) ? List.of() : left.getOrDefault(now.key(), List.of());
            for (int i = 0; i < candidates.size(); i++) {
                if (fits.test(now, candidates.get(i))) {
                    earlier.put(now, candidates.remove(i));
                    break;
                }
            }
        }
    }
}
