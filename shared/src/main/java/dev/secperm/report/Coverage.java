package dev.secperm.report;

import dev.secperm.evidence.Lists;
import dev.secperm.finding.rules.NotJudged;
import dev.secperm.manifest.ObjectRef;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * What a report says nothing about.
 *
 * @param objects those that make pods which were not judged
 * @param images those whose own files were not read
 * @param policies those that were not evaluated
 * @param noPolicies whether no policy at all was known, so that admission was not replayed
 */
public record Coverage(List<ObjectRef> objects, List<String> images, List<ObjectRef> policies, boolean noPolicies) {
    public static Coverage of(Report report) {
        Set<String> images = new TreeSet<>();
        Set<ObjectRef> policies = new LinkedHashSet<>();
        List<Outline> workloads = report.outlines();
        for (Outline workload : workloads) {
            images.addAll(workload.unreadImages());
            workload.notEvaluated().forEach(entry -> policies.add(entry.policy()));
        }
        return new Coverage(
                Stream.concat(report.findings(), report.ignored().stream())
                        .filter(entry -> entry.finding().type() == NotJudged.TYPE)
                        .map(entry -> entry.object().ref())
                        .toList(),
                List.copyOf(images),
                List.copyOf(policies),
                Lists.any(workloads, Outline::noPolicies));
    }
}
