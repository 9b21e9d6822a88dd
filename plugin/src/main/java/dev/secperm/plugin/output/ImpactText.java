package dev.secperm.plugin.output;

import dev.secperm.admission.request.Remark;
import dev.secperm.evidence.Lists;
import dev.secperm.finding.Finding;
import dev.secperm.manifest.Difference;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Resource;
import dev.secperm.report.Coverage;
import dev.secperm.report.ImpactReport;
import dev.secperm.report.Report;
import dev.secperm.workload.Confidential;
import dev.secperm.workload.Pods;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;

/** What a change does, for people: the workloads by effect and cause, and each different finding once. */
public record ImpactText(Page page, boolean wide) {
    private static final int MOST_NAMES = 10;

    public void print(ImpactReport impact) {
        List<ImpactReport.Group> groups = impact.withoutPartialCures().groups();
        groups.forEach(this::group);
        impact.flagged().stream()
                .collect(Collectors.groupingBy(
                        flagged -> List.of(flagged.check().by(), flagged.check().action()),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values()
                .forEach(this::flagged);
        impact.altered().stream()
                .collect(Collectors.groupingBy(ImpactReport.Altered::policy, LinkedHashMap::new, Collectors.toList()))
                .values()
                .forEach(this::altered);
        page.gap();
        new AdmissionText(page, wide).printNotEvaluated(impact.after());
        List<String> counts = new ArrayList<>();
        for (ImpactReport.Effect effect : ImpactReport.Effect.values()) {
            long count = groups.stream()
                    .filter(group -> group.effect() == effect)
                    .flatMap(group -> group.objects().stream())
                    .distinct()
                    .count();
            counts.addAll(count == 0 ? List.of() : List.of(count + " " + effect.label()));
        }
        long flagged = impact.flagged().stream()
                .map(each -> each.object().ref())
                .distinct()
                .count();
        counts.addAll(flagged == 0 ? List.of() : List.of(flagged + " newly flagged"));
        long altered = impact.altered().stream()
                .map(each -> each.object().ref())
                .distinct()
                .count();
        int ignored = impact.difference().ignored().size();
        page.gap()
                .flow(
                        Page.Ink.STRONG,
                        (counts.isEmpty() ? "no new findings" : String.join(", ", counts)) + " in "
                                + TextReport.counted(impact.after().workloads().size(), "workload")
                                + (altered == 0 ? "" : "; pods change in " + altered)
                                + (ignored == 0 ? "" : "; " + ignored + " ignored")
                                + TextReport.notChecked(Coverage.of(impact.after())),
                        2)
                .end();
    }

    private void group(ImpactReport.Group group) {
        boolean cured = group.effect() == ImpactReport.Effect.CURED;
        boolean workloads = Lists.any(group.entries(), entry -> Pods.areRunBy(entry.object()));
        page.gap()
                .text(cured ? Page.Ink.GOOD : Page.Ink.STRONG, group.effect().label() + ": ")
                .flow(
                        Page.Ink.STRONG,
                        TextReport.counted(group.objects().size(), workloads ? "workload" : "object")
                                + (group.cause() == null || group.objects().equals(List.of(group.cause()))
                                        ? ""
                                        : ", through " + group.cause().display()),
                        2)
                .end();
        // A help quotes the command for its own workload, so commands are left out when findings are compared.
        group.entries().stream()
                .collect(Collectors.groupingBy(
                        entry -> List.of(
                                entry.finding().label(),
                                entry.finding().line(),
                                entry.finding().help().replaceAll("`[^`]*`", "")),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values()
                .forEach(alike -> {
                    Finding finding = alike.get(0).finding();
                    page.gap();
                    names(Lists.map(alike, Report.Entry::object));
                    if (cured) {
                        page.padTo(4)
                                .flow(Page.Ink.PLAIN, "was " + finding.label() + ": " + finding.line(), 6)
                                .end();
                    } else {
                        new FindingText(page).print(finding);
                    }
                });
    }

    private void flagged(List<ImpactReport.Flagged> alike) {
        Remark.FailedCheck first = alike.get(0).check();
        page.gap()
                .flow(
                        Page.Ink.STRONG,
                        "newly flagged: "
                                + TextReport.counted(
                                        alike.stream()
                                                .map(each -> each.object().ref())
                                                .distinct()
                                                .count(),
                                        "workload")
                                + ", by " + first.by().display() + ", whose action "
                                + first.action().label() + " refuses nothing",
                        2)
                .end();
        alike.stream()
                .collect(Collectors.groupingBy(
                        each -> each.check().message(),
                        LinkedHashMap::new,
                        Collectors.mapping(ImpactReport.Flagged::object, Collectors.toList())))
                .forEach((message, objects) -> {
                    page.gap();
                    names(objects);
                    page.padTo(4).flow(Page.Ink.PLAIN, message, 4).end();
                });
    }

    private void altered(List<ImpactReport.Altered> alike) {
        ImpactReport.Altered first = alike.get(0);
        long count = alike.stream().map(each -> each.object().ref()).distinct().count();
        page.gap()
                .flow(
                        Page.Ink.STRONG,
                        "pods changed: " + TextReport.counted(count, "workload") + ", by "
                                + first.policy().display(),
                        2)
                .end();
        page.gap();
        names(Lists.map(alike, ImpactReport.Altered::object));
        Difference example = Confidential.masked(first.example());
        String outcome = example.value() == null
                ? " is removed"
                : (example.previous() == null
                                ? " is set to "
                                : " goes from " + Nodes.display(example.previous()) + " to ")
                        + Nodes.display(example.value());
        page.padTo(4)
                .flow(
                        Page.Ink.PLAIN,
                        "for example, "
                                + (count == 1 ? "" : "in " + first.object().title() + ", ")
                                + example.path().display(first.pod()) + outcome,
                        6)
                .end();
    }

    private void names(List<Resource> objects) {
        List<String> names = objects.stream().map(Resource::title).distinct().toList();
        int shown = wide ? names.size() : Math.min(names.size(), MOST_NAMES);
        page.padTo(2)
                .flow(
                        Page.Ink.PLAIN,
                        String.join(", ", names.subList(0, shown))
                                + (shown == names.size()
                                        ? ""
                                        : " and " + (names.size() - shown) + " more (-o wide names them)"),
                        2)
                .end();
    }
}
