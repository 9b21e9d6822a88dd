package dev.secperm.plugin.output;

import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Evidence;
import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Truth;
import dev.secperm.evidence.Unknown;
import dev.secperm.files.ContainerFiles;
import dev.secperm.files.access.Credentials;
import dev.secperm.files.identity.Identity;
import dev.secperm.finding.Finding;
import dev.secperm.finding.Severity;
import dev.secperm.manifest.Kind;
import dev.secperm.report.FindingCount;
import dev.secperm.report.ObjectReport;
import dev.secperm.report.Replicas;
import dev.secperm.report.Report;
import dev.secperm.report.WorkloadReport;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The report for people: each container's identity, its findings, and one line for every other mount. */
public final class TextReport {
    private static final int TALLY_COLUMN = 34;

    private final Page page;
    private final boolean wide;

    public TextReport(Page page, boolean wide) {
        this.page = page;
        this.wide = wide;
    }

    public void print(Report report) {
        // Of a whole cluster, only what needs attention is spelled out.
        boolean brief = report.survey() && !wide;
        page.sections(
                Lists.filter(
                        report.workloads(),
                        workload -> !brief
                                || Lists.any(workload.findings(), finding -> finding.severity() != Severity.INFO)),
                (section, workload) -> new TextReport(section, wide).workload(workload));
        report.objects().forEach(this::object);
        List<Unknown> unknowns = report.unknowns();
        if (!brief) {
            new BindingsText(page, wide).print(report);
            page.gap();
            unknowns.forEach(this::unknown);
        }
        new AdmissionText(page, wide).printNotEvaluated(report);
        if (report.survey()) {
            page.gap();
            FindingCount.of(report).forEach(this::tally);
        }
        if (!report.workloads().isEmpty() || !report.objects().isEmpty()) {
            page.gap().text(Page.Ink.STRONG, summary(report, unknowns.size())).end();
        }
    }

    private void tally(FindingCount tally) {
        page.text(
                        FindingText.ink(tally.severity()),
                        tally.severity().label() + "[" + tally.type().id() + "]")
                .tab(TALLY_COLUMN)
                .text(counted(tally.objects(), "workload") + ", " + counted(tally.pods(), "pod"))
                .end();
    }

    private void object(ObjectReport report) {
        page.text(Page.Ink.STRONG, report.resource().ref().display())
                .flow(Page.Ink.PLAIN, ": " + report.summary(), 2)
                .end();
        report.findings().forEach(new FindingText(page)::print);
    }

    private void workload(WorkloadReport report) {
        Replicas replicas = report.replicas();
        String name = report.subject().ref().display()
                + (replicas == null
                                || (report.subject().kind() == Kind.POD
                                        && replicas.pods().size() == 1)
                        ? ""
                        : " (" + counted(replicas.pods().size(), "pod") + ", such as "
                                + report.workload().ref().name() + ")");
        if (report.workload().windows()) {
            page.gap()
                    .text(Page.Ink.STRONG, name)
                    .flow(
                            Page.Ink.PLAIN,
                            ": a Windows pod, where ACLs decide access and Unix modes and owners do not apply",
                            2)
                    .end();
            return;
        }
        Set<String> shown = new HashSet<>(Lists.map(
                report.files().containers(), files -> files.container().name()));
        List<Finding> ofPod = Lists.filter(
                report.findings(), finding -> !shown.contains(finding.place().container()));
        if (!ofPod.isEmpty() || AdmissionText.hasNews(report.admission())) {
            page.gap().text(Page.Ink.STRONG, name).end();
            new AdmissionText(page, wide).print(report.admission());
            ofPod.forEach(new FindingText(page)::print);
        }
        report.files().containers().forEach(container -> container(report, container, name));
    }

    private void container(WorkloadReport report, ContainerFiles container, String workload) {
        page.gap()
                .flow(Page.Ink.STRONG, workload + ", " + container.container().display() + ":", 2)
                .flow(Page.Ink.PLAIN, " " + identity(container.identity()), 2)
                .end();
        if (wide) {
            new FindingText(page).chain(container.identity().because());
        }
        List<Finding> findings = Lists.filter(
                report.findings(),
                finding -> container.container().name().equals(finding.place().container()));
        findings.forEach(new FindingText(page)::print);
        if (report.pathInImage(container)) {
            String writable =
                    container.container().readOnlyRootFilesystem() ? "true, so nothing can write there" : "not set";
            page.padTo(2)
                    .flow(
                            Page.Ink.PLAIN,
                            report.path()
                                    + " is in no mount: it belongs to the image, which decides its mode and owner. readOnlyRootFilesystem is "
                                    + writable + ".",
                            2)
                    .end();
        }
        MountText mounts = new MountText(page, container);
        if (report.path() != null) {
            mounts.printWithCauses(report.path(), report.filesOf(container));
        } else {
            mounts.print(report.findings(), wide);
        }
    }

    private static String identity(Identity identity) {
        String groups = identity.knownGroups().stream().map(String::valueOf).collect(Collectors.joining(" "));
        Credentials credentials = identity.credentials();
        boolean plainRoot =
                credentials.isRoot() == Truth.YES && credentials.capabilities().dacOverride() == Truth.NO;
        return "uid " + id(identity.uid(), identity.uidCause()) + (plainRoot ? " without DAC_OVERRIDE" : "")
                + ", gid " + id(identity.gid(), identity.gidCause())
                + (groups.isEmpty() ? "" : (identity.gid() == null ? ", further groups " : ", groups ") + groups);
    }

    private static String id(@Nullable Long id, Cause cause) {
        return id == null ? "unknown" : id + (cause.evidence() == Evidence.ASSUMED ? " (assumed)" : "");
    }

    private void unknown(Unknown unknown) {
        page.text(Page.Ink.NOTE, "unknown: ")
                .flow(Page.Ink.PLAIN, unknown.object().display() + ": " + unknown.what(), 2)
                .end();
        String label = "  settled by: ";
        // A command is never wrapped, so that it can be copied.
        for (String line : unknown.settledBy().split("\n", -1)) {
            page.text(Page.Ink.FAINT, label).text(line).end();
            label = "        then: ";
        }
    }

    private static String summary(Report report, int unknowns) {
        List<String> parts = new ArrayList<>();
        for (Severity severity : List.of(Severity.ERROR, Severity.WARNING, Severity.INFO)) {
            long count = report.count(severity);
            if (count > 0) {
                parts.add(counted(count, severity == Severity.INFO ? "note" : severity.label()));
            }
        }
        return (parts.isEmpty() ? "no findings" : String.join(", ", parts)) + " in "
                + Stream.of(
                                counted(report.workloads().size(), "workload"),
                                counted(
                                        report.objects().size(),
                                        report.workloads().isEmpty() ? "object" : "other object"))
                        .filter(part -> !part.startsWith("0"))
                        .collect(Collectors.joining(" and "))
                + (unknowns == 0 ? "" : "; " + counted(unknowns, "unknown"))
                + (report.ignored().isEmpty() ? "" : "; " + report.ignored().size() + " ignored");
    }

    static String counted(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }
}
