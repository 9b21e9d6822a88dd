package dev.secperm.report;

import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingType;
import dev.secperm.finding.Severity;
import dev.secperm.finding.catalog.FindingTypes;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How often one kind of finding occurs in a report, at one severity. */
public record FindingCount(FindingType type, Severity severity, int objects, int pods) {
    /** The most severe first, and of those the commonest. */
    public static List<FindingCount> of(Report report) {
        Stream<FindingCount> ofWorkloads =
                report.outlines().stream().flatMap(workload -> each(workload.findings(), workload.pods()));
        Stream<FindingCount> ofOthers = report.objects().stream().flatMap(object -> each(object.findings(), 0));
        return Stream.concat(ofWorkloads, ofOthers)
                .collect(Collectors.toMap(
                        tally -> Map.entry(tally.type, tally.severity),
                        tally -> tally,
                        (a, b) -> new FindingCount(a.type, a.severity, a.objects + b.objects, a.pods + b.pods)))
                .values()
                .stream()
                .sorted(Comparator.comparing(FindingCount::severity)
                        .thenComparingInt(FindingCount::objects)
                        .reversed()
                        .thenComparingInt(count -> FindingTypes.ALL.indexOf(count.type)))
                .toList();
    }

    private static Stream<FindingCount> each(List<Finding> findings, int pods) {
        return findings.stream()
                .map(finding -> new FindingCount(finding.type(), finding.severity(), 1, pods))
                .distinct();
    }
}
