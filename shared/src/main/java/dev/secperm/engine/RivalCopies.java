package dev.secperm.engine;

import dev.secperm.evidence.Condition;
import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Premise;
import dev.secperm.evidence.Unknown;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingKey;
import dev.secperm.manifest.Resource;
import dev.secperm.report.WorkloadReport;
import dev.secperm.snapshot.Copies;
import dev.secperm.snapshot.Snapshot;
import dev.secperm.workload.Workload;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Judges a workload once with each of the objects that one of its references may mean. */
final class RivalCopies {
    private RivalCopies() {}

    /**
     * A finding that arises with only some of the copies gets a condition, such as "if Secret db/key is the one in
     * prod/key.yaml".
     */
    static WorkloadReport judge(Snapshot snapshot, Function<Snapshot, WorkloadReport> analysis) {
        Snapshot.Traced<WorkloadReport> first = snapshot.trace(analysis);
        Set<Copies> ambiguous = first.trace().ambiguous();
        if (ambiguous.isEmpty()) {
            return first.value();
        }
        int most =
                ambiguous.stream().mapToInt(copies -> copies.all().size()).max().orElseThrow();
        List<List<Finding>> readings = IntStream.range(0, most)
                .mapToObj(
                        choice -> (choice == 0 ? first.value() : analysis.apply(snapshot.choosing(choice))).findings())
                .toList();
        List<Set<FindingKey>> keys = Lists.map(readings, findings -> Set.copyOf(Lists.map(findings, Finding::key)));
        List<Finding> merged = new ArrayList<>();
        Set<FindingKey> earlier = new HashSet<>();
        for (int choice = 0; choice < most; choice++) {
            List<Condition> chosen = chosen(ambiguous, choice);
            Lists.filter(readings.get(choice), finding -> !earlier.contains(finding.key()))
                    .forEach(finding -> merged.add(
                            Lists.any(keys, some -> !some.contains(finding.key()))
                                    ? finding.provided(chosen)
                                    : finding));
            earlier.addAll(keys.get(choice));
        }
        merged.sort(Comparator.comparing(Finding::severity).reversed());
        return first.value()
                .withFindings(merged)
                .withUnknowns(ambiguous.stream()
                        .map(copies -> unknown(copies, first.value().workload()))
                        .toList());
    }

    private static List<Condition> chosen(Set<Copies> ambiguous, int choice) {
        return ambiguous.stream()
                .map(copies -> Premise.COPY_IN_FILE.of(
                        copies.ref().display(), copies.chosen(choice).file()))
                .toList();
    }

    private static Unknown unknown(Copies copies, Workload workload) {
        return new Unknown(
                copies.ref(),
                "which copy " + workload.ref().display() + " gets; it is ambiguous between "
                        + String.join(" and ", Lists.map(copies.all(), Resource::file)),
                "-f with the files of one environment, or -k with its overlay");
    }
}
