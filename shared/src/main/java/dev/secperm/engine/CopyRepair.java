package dev.secperm.engine;

import dev.secperm.admission.Admission;
import dev.secperm.admission.policy.Breakage;
import dev.secperm.evidence.Budget;
import dev.secperm.evidence.Lists;
import dev.secperm.files.ContainerFiles;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingDelta;
import dev.secperm.finding.FindingKey;
import dev.secperm.finding.IgnoreAnnotation;
import dev.secperm.finding.Severity;
import dev.secperm.finding.rules.ProgramRefuses;
import dev.secperm.fix.cures.Cures;
import dev.secperm.fix.cures.Edit;
import dev.secperm.fix.cures.FixContext;
import dev.secperm.fix.proof.Trial;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Resource;
import dev.secperm.report.WorkloadReport;
import dev.secperm.snapshot.Snapshot;
import dev.secperm.workload.Pods;
import dev.secperm.workload.Workload;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gives a pod a private copy of each file that a policy's defaults break, where that is proved to work. */
record CopyRepair(Analyses analyses, @Nullable String copyImage) {
    private static final int MOST_COPIES = 8;
    private static final List<String> RESOURCES = List.of("cpu", "memory", "ephemeral-storage");

    Breakage.Repaired of(Resource pod, Resource sent) {
        Breakage.Repaired repaired = new Breakage.Repaired(pod.body(), List.of());
        try {
            List<Finding> earlier = analyses.findings(sent);
            if (FindingDelta.between(earlier, FileBreakage.broken(analyses.findings(pod)))
                    .harm()
                    .isEmpty()) {
                return repaired;
            }
            WorkloadReport report = report(pod);
            Set<FindingKey> tried = new HashSet<>();
            for (Finding next = next(earlier, report, tried);
                    next != null && repaired.costs().size() < MOST_COPIES;
                    next = next(earlier, report, tried)) {
                Edit edit = copy(report, next);
                Trial trial = edit == null
                        ? null
                        : new Trial(
                                analyses.judge(), report, report(pod.withBody(withOwnResources(edit.body(), next))));
                if (edit != null
                        && trial != null
                        && trial.obstacles(next).isEmpty()
                        && trial.works(next).allowed()) {
                    report = trial.after();
                    repaired = new Breakage.Repaired(
                            report.workload().resource().body(),
                            Lists.plus(
                                    repaired.costs(),
                                    "gave container " + next.place().container() + " a private copy of "
                                            + next.place().path() + "; "
                                            + edit.risks().get(0)));
                }
            }
        } catch (Budget.Spent e) {
            // The copies that were proved before still hold.
            return repaired;
        }
        return repaired;
    }

    private WorkloadReport report(Resource pod) {
        return analyses.report(
                Workload.of(pod.withBody(Pointer.of("metadata", "uid").set(pod.body(), null))),
                Admission.untouched(pod.body()));
    }

    private static @Nullable Finding next(List<Finding> earlier, WorkloadReport report, Set<FindingKey> tried) {
        return FindingDelta.between(earlier, FileBreakage.broken(report.findings())).harm().stream()
                .filter(finding -> !IgnoreAnnotation.covers(report.workload().resource(), finding.type())
                        && tried.add(finding.key()))
                .findFirst()
                .orElse(null);
    }

    /**
     * The edit that makes the private copy; null if there is none. The copy needs a shell, and would stop a working
     * pod without one. So an image that may lack a shell is used only if the pod fails anyway.
     */
    private @Nullable Edit copy(WorkloadReport report, Finding finding) {
        ContainerFiles files = report.container(finding.place().container());
        boolean refuses = finding.type() == ProgramRefuses.TYPE && finding.severity() == Severity.ERROR;
        if (files == null || !(copyImage != null || refuses || files.image().hasShell())) {
            return null;
        }
        // Every copy has one risk: it no longer follows a rotated Secret. A second one is a missing shell or an
        // optional volume.
        return Cures.propose(
                        Cures.Tier.COPY,
                        new FixContext(
                                report,
                                finding,
                                report.workload().resource().body(),
                                Snapshot.EMPTY,
                                copyImage,
                                workload -> report.admission()))
                .stream()
                .filter(edit -> edit.method() == Edit.Method.PRIVATE_COPY
                        && edit.risks().size() == 1)
                .findFirst()
                .orElse(null);
    }

    /**
     * Gives the copying init container the resources of the container that it serves. The webhook cannot see
     * LimitRanges, but those amounts have passed them, and in an init container they take no more of a quota.
     */
    private static Mapping withOwnResources(Mapping pod, Finding finding) {
        Mapping own = Pods.containers(pod).stream()
                .filter(container -> container.name().equals(finding.place().container()))
                .findFirst()
                .map(container -> container.node().mapping("resources"))
                .orElse(Mapping.EMPTY);
        Node amounts = Nodes.mapParts(
                own.only(List.of("requests", "limits")),
                (name, part) -> own.mapping(name).only(RESOURCES));
        return Pointer.of("spec", "initContainers", "0", "resources").set(pod, amounts);
    }
}
