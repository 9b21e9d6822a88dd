package dev.secperm.report;

import dev.secperm.admission.request.Remark;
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
        for (WorkloadReport workload : report.workloads()) {
            workload.workload().containers().stream()
                    .filter(container -> !Lists.any(
                            workload.files().containers(),
                            files -> files.image().wasReadWhole()
                                    && files.container().image().equals(container.image())))
                    .forEach(container -> images.add(container.image()));
            workload.admission().remarks().notEvaluated().forEach(entry -> policies.add(entry.policy()));
        }
        return new Coverage(
                Stream.concat(report.findings(), report.ignored().stream())
                        .filter(entry -> entry.finding().type() == NotJudged.TYPE)
                        .map(entry -> entry.object().ref())
                        .toList(),
                List.copyOf(images),
                List.copyOf(policies),
                Lists.any(
                        report.workloads(),
                        workload -> workload.admission().remarks().all().contains(new Remark.NoPolicies())));
    }
}
