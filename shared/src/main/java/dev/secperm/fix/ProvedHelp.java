package dev.secperm.fix;

import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Truth;
import dev.secperm.files.ContainerFiles;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingType;
import dev.secperm.manifest.Resource;
import dev.secperm.report.Report;
import dev.secperm.report.WorkloadReport;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Puts each finding's proved fix into its help. The function gives the command that makes the fix for an object. */
public record ProvedHelp(FixSearch search, Function<Resource, String> command) {
    /** A proof costs several runs of the pipeline, and nobody reads this many explanations. */
    private static final int MOST_WORKLOADS = 50;

    private static final int WORTH_THREADS = 5;

    public Report addTo(Report report) {
        List<WorkloadReport> helped = new ArrayList<>(report.workloads());
        List<Integer> troubled = IntStream.range(0, helped.size())
                .filter(i -> Lists.any(helped.get(i).findings(), Repair::worthFixing))
                .boxed()
                .toList();
        int proofs = Math.min(troubled.size(), MOST_WORKLOADS);
        List<WorkloadReport> proved =
                Lists.mapSideBySide(troubled.subList(0, proofs), WORTH_THREADS, i -> help(helped.get(i)));
        for (int n = 0; n < troubled.size(); n++) {
            helped.set(troubled.get(n), n < proofs ? proved.get(n) : unproved(helped.get(troubled.get(n))));
        }
        return report.withWorkloads(helped);
    }

    private WorkloadReport unproved(WorkloadReport workload) {
        return workload.withFindings(Lists.map(
                workload.findings(),
                finding -> finding.cure().help().isEmpty()
                        ? finding.withHelp(
                                "`" + command.apply(workload.workload().resource()) + "` looks for a cure.")
                        : finding));
    }

    private WorkloadReport help(WorkloadReport workload) {
        return workload.withFindings(workload.findings().stream()
                .map(finding -> help(workload, finding))
                .toList());
    }

    private Finding help(WorkloadReport workload, Finding finding) {
        if (!Repair.worthFixing(finding) || search.edits(workload, finding).isEmpty()) {
            return finding;
        }
        WorkloadReport before = search.explain(FixSearch.subjectOf(workload));
        Finding same = before.findings().stream()
                .filter(other -> other.key().equals(finding.key()))
                .min(Comparator.comparing(other -> !other.headline().equals(finding.headline())))
                .orElse(null);
        List<Fix> fixes = same == null ? List.of() : search.fixes(before, same, 1);
        if (fixes.isEmpty()) {
            Finding explained = same == null ? null : search.withObstacle(before, same);
            return explained == null || explained == same ? finding : finding.withHelp(explained.advice());
        }
        Fix fix = fixes.get(0);
        String advice = finding.type() == FindingType.MODE_WIDENED
                ? "nothing, unless the program insists on a file that only its owner can read. If it does, "
                : fix.title().contains("private copy") && beyondModes(before, finding)
                        ? "no defaultMode can cure this.\n"
                        : "";
        return finding.withHelp(advice + fix.title() + ".\n"
                + fix.risks().stream().map(risk -> "cost: " + risk + ".\n").collect(Collectors.joining()) + "`"
                + command.apply(workload.workload().resource()) + "` shows the change.");
    }

    /** Where the image may run as root and no fsGroup widens the file, a mode might still do. */
    private static boolean beyondModes(WorkloadReport workload, Finding finding) {
        ContainerFiles container = workload.container(finding.place().container());
        return finding.type() == FindingType.PROGRAM_REFUSES
                && (workload.files().fsGroup() != null
                        || (container != null
                                && container.identity().credentials().isRoot() != Truth.UNKNOWN));
    }
}
