package dev.secperm.plugin.output;

import dev.secperm.admission.Admission;
import dev.secperm.admission.request.Remark;
import dev.secperm.admission.request.Remarks;
import dev.secperm.evidence.Attribution;
import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Difference;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.report.Outline;
import dev.secperm.report.Report;
import dev.secperm.workload.Confidential;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** What admission did to a workload's pod: which SCC or PSP won, who set what, and what the cluster adds. */
record AdmissionText(Page page, boolean wide) {
    private static final Set<String> FILE_FIELDS = Set.of(
            "fsGroup",
            "fsGroupChangePolicy",
            "runAsUser",
            "runAsGroup",
            "supplementalGroups",
            "defaultMode",
            "mode",
            "readOnly",
            "name");
    private static final int FEW = 4;

    static boolean hasNews(Admission admission, boolean wide) {
        Remarks remarks = admission.remarks();
        return !(admission.changes().isEmpty()
                && (remarks.choices().isEmpty() || (!wide && remarks.winner() == null))
                && audits(remarks).isEmpty()
                && remarks.context().isEmpty()
                && remarks.warnings().isEmpty());
    }

    /** The failed checks that are only audited. Refusals are printed as findings, and warnings as warnings. */
    static List<Remark.FailedCheck> audits(Remarks remarks) {
        return Lists.filter(remarks.failedChecks(), check -> check.action() == Remark.Action.AUDIT);
    }

    void print(Admission admission) {
        Remarks remarks = admission.remarks();
        remarks.choices().stream()
                .filter(choice -> choice.won() || wide)
                .forEach(choice -> line(
                        choice.won() ? Page.Ink.PLAIN : Page.Ink.FAINT,
                        choice.policy().display() + (choice.won() ? " admits it: " : " lost: ") + choice.why()));
        admission.changes().stream()
                .collect(Collectors.groupingBy(
                        Admission.Change::by,
                        LinkedHashMap::new,
                        Collectors.mapping(change -> Confidential.masked(change.difference()), Collectors.toList())))
                .forEach((by, differences) -> changes(by, differences, admission.object()));
        remarks.warnings().forEach(warning -> line(Page.Ink.WARNING, warning));
        audits(remarks)
                .forEach(check -> line(Page.Ink.PLAIN, check.by().display() + " will report: " + check.message()));
        remarks.context()
                .forEach(cause -> line(
                        cause.evidence().certain() ? Page.Ink.PLAIN : Page.Ink.FAINT,
                        cause.text() + (cause.evidence().certain() ? "" : " (assumed)")));
    }

    private void changes(Attribution by, List<Difference> differences, Mapping pod) {
        if (wide) {
            line(
                    Page.Ink.PLAIN,
                    by.cause("changed these").text() + " (" + by.evidence().label() + ")");
            differences.forEach(change -> page.padTo(4)
                    .text(change.path().display(pod) + ": "
                            + (change.value() == null ? "removed" : Nodes.display(change.value())))
                    .end());
            return;
        }
        List<Difference> shown = differences.size() <= FEW
                ? differences
                : differences.stream()
                        .filter(change -> FILE_FIELDS.contains(field(change)))
                        .toList();
        List<String> said =
                shown.stream().map(AdmissionText::describe).distinct().toList();
        List<String> parts = new ArrayList<>();
        for (int i = 0; i < said.size(); i++) {
            parts.add(
                    i > 0 && said.get(i - 1).startsWith("set ") ? said.get(i).replaceFirst("^set ", "") : said.get(i));
        }
        int others = differences.size() - shown.size();
        if (others > 0) {
            parts.add((parts.isEmpty() ? "changed " : "and ")
                    + TextReport.counted(others, parts.isEmpty() ? "field" : "other field"));
        }
        line(Page.Ink.PLAIN, by.cause(String.join(", ", parts)).text());
    }

    private static String describe(Difference change) {
        if (change.path().last().equals("name") && change.previous() == null) {
            return "added " + Nodes.display(change.value()) + " to "
                    + change.path().parent().parent().last();
        }
        return change.value() == null
                ? "removed " + field(change)
                : "set " + field(change) + " " + Nodes.display(change.value());
    }

    /** The name of the field, or of the list that an item is in. */
    private static String field(Difference change) {
        return change.path().last().matches("[0-9]+")
                ? change.path().parent().last()
                : change.path().last();
    }

    /** Kinds that could not be listed for one reason share a line. */
    void printNotEvaluated(Report report) {
        List<Outline> workloads = report.outlines();
        workloads.stream()
                .flatMap(workload -> workload.notEvaluated().stream())
                .distinct()
                .collect(Collectors.groupingBy(
                        Remark.NotEvaluated::reason,
                        LinkedHashMap::new,
                        Collectors.mapping(
                                entry -> entry.policy().name().isEmpty()
                                        ? entry.policy().kind()
                                        : entry.policy().display(),
                                Collectors.toCollection(LinkedHashSet::new))))
                .forEach((reason, policies) -> page.text(Page.Ink.NOTE, "not evaluated: ")
                        .flow(Page.Ink.PLAIN, String.join(", ", policies) + ": " + reason, 2)
                        .end());
        if (Lists.any(
                workloads,
                workload -> !workload.storedPod() && !workload.notEvaluated().isEmpty())) {
            page.text(Page.Ink.FAINT, "  settled by: ").text("--dry-run=server").end();
        }
    }

    private void line(Page.Ink ink, String text) {
        page.padTo(2).flow(ink, text, 4).end();
    }
}
