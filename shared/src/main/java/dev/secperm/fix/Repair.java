package dev.secperm.fix;

import dev.secperm.evidence.Lists;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingType;
import dev.secperm.finding.Severity;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Resource;
import dev.secperm.report.WorkloadReport;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An object after its fixes, each proved on the result of those before it, and the new objects that they need. */
public record Repair(Resource original, Mapping body, List<Fix> fixes, List<Finding> left, List<Resource> additions) {
    private static final int MOST_FIXES = 100;
    private static final int ALTERNATIVES = 4;

    /** Picks one of the proved alternatives for a finding, or null to leave it. */
    public interface Chooser {
        Chooser FIRST = alternatives -> alternatives.get(0);
        Chooser FIRST_SAFE = alternatives ->
                alternatives.stream().filter(Fix::safe).findFirst().orElse(null);

        @Nullable
        Fix choose(List<Fix> alternatives);
    }

    public static Repair of(FixSearch search, Resource workload, Chooser chooser) {
        WorkloadReport report = search.explain(workload);
        if (report.findings().stream().noneMatch(Repair::worthFixing)) {
            return new Repair(workload, workload.body(), List.of(), report.findings(), List.of());
        }
        Resource subject = FixSearch.subjectOf(report);
        report = subject == workload ? report : search.explain(subject);
        List<Fix> fixes = new ArrayList<>();
        Set<String> declined = new HashSet<>();
        for (Fix fix = next(search, report, chooser, declined);
                fix != null && fixes.size() < MOST_FIXES;
                fix = next(search, report, chooser, declined)) {
            fixes.add(fix);
            subject = subject.withBody(fix.after());
            report = search.explain(subject);
        }
        return new Repair(
                workload,
                fixes.isEmpty()
                        ? workload.body()
                        : subject.body().with("metadata", workload.body().get("metadata")),
                fixes,
                left(search, report, declined),
                List.of());
    }

    private static List<Finding> left(FixSearch search, WorkloadReport report, Set<String> declined) {
        return Lists.map(
                report.findings(),
                finding -> worthFixing(finding) && !declined.contains(finding.key())
                        ? search.withObstacle(report, finding)
                        : finding);
    }

    public boolean changes() {
        return body != original.body();
    }

    /** A note about a file that works is not worth a change; a field that does nothing is. */
    public static boolean worthFixing(Finding finding) {
        return finding.severity() != Severity.INFO || finding.type() == FindingType.CHANGE_POLICY_IGNORED;
    }

    private static @Nullable Fix next(FixSearch search, WorkloadReport report, Chooser chooser, Set<String> declined) {
        for (Finding finding : report.findings()) {
            List<Fix> alternatives = worthFixing(finding) && !declined.contains(finding.key())
                    ? search.fixes(report, finding, chooser == Chooser.FIRST ? 1 : ALTERNATIVES)
                    : List.of();
            Fix chosen = alternatives.isEmpty() ? null : chooser.choose(alternatives);
            if (chosen != null) {
                return chosen;
            } else if (!alternatives.isEmpty()) {
                declined.add(finding.key());
            }
        }
        return null;
    }
}
