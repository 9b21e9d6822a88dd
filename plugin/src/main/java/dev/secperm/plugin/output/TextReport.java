package dev.secperm.plugin.output;

import com.google.common.collect.Iterables;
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
import dev.secperm.report.Coverage;
import dev.secperm.report.FindingCount;
import dev.secperm.report.ObjectReport;
import dev.secperm.report.Outline;
import dev.secperm.report.Replicas;
import dev.secperm.report.Report;
import dev.secperm.report.WorkloadPrinter;
import dev.secperm.report.WorkloadReport;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The report for people: each container's identity, its findings, and one line for every other mount. */
public final class TextReport implements WorkloadPrinter {

    private static final int TALLY_COLUMN = 34;
    private static final int LAID_OUT_AT_ONCE = 256;

    private final Page page;
    private final boolean wide;
    private final List<String> cleanWorkloads = new ArrayList<>();

    public TextReport(Page page, boolean wide) {
        this.page = page;
        this.wide = wide;
    }

    @Override
    public Runnable layOut(WorkloadReport workload) {
        if (!wide && needsNoMore(workload)) {
            String line = page.layOut(aside -> new TextReport(aside, wide).inOneLine(workload));
            return () -> cleanWorkloads.add(line);
        }
        return inFull(workload);
    }

    @Override
    public boolean listsFindings() {
        return false;
    }

    /** Prints the rest of the report, after any workloads that went through {@link #layOut}. */
    public void print(Report report) {
        // Of a whole cluster, only what needs attention is spelled out.
        boolean brief = report.survey() && !wide;
        List<WorkloadReport> shown = Lists.filter(
                report.workloads(),
                workload -> !brief || workload.stuck() != null || Lists.any(workload.findings(), Finding::serious));
        for (List<WorkloadReport> batch : Iterables.partition(shown, LAID_OUT_AT_ONCE)) {
            Lists.mapSideBySide(batch, report.workloadCount() == 1 ? this::inFull : this::layOut)
                    .forEach(Runnable::run);
        }
        cleanWorkloads.forEach(page::put);
        page.gap();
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
        if (report.workloadCount() > 0 || !report.objects().isEmpty()) {
            page.gap()
                    .flow(Page.Ink.STRONG, summary(report, unknowns.size()), 2)
                    .end();
        }
    }

    private Runnable inFull(WorkloadReport workload) {
        String section = page.layOut(aside -> {
            new TextReport(aside, wide).workload(workload);
            aside.gap();
        });
        return () -> page.gap().put(section);
    }

    private static boolean needsNoMore(WorkloadReport report) {
        return report.findings().isEmpty()
                && report.stuck() == null
                && report.paths().isEmpty()
                && !report.workload().windows()
                && report.admission().remarks().warnings().isEmpty()
                && AdmissionText.audits(report.admission().remarks()).isEmpty()
                && report.files().containers().stream()
                        .noneMatch(container -> Lists.any(
                                container.mounts().mounts(),
                                mount -> container.mounts().top(mount).predicted() != null));
    }

    private void inOneLine(WorkloadReport report) {
        String users = report.files().containers().stream()
                .map(container ->
                        id(container.identity().uid(), container.identity().uidCause()))
                .distinct()
                .collect(Collectors.joining(", "));
        String setters = report.admission().changes().stream()
                .map(change -> change.by().setter())
                .distinct()
                .collect(Collectors.joining(", "));
        page.text(Page.Ink.GOOD, "ok  ")
                .text(Page.Ink.STRONG, report.subject().title())
                .flow(Page.Ink.PLAIN, ": uid " + users + (setters.isEmpty() ? "" : "; changed by " + setters), 4)
                .end();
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
        page.text(Page.Ink.STRONG, report.resource().title())
                .flow(Page.Ink.PLAIN, ": " + report.summary(), 2)
                .end();
        report.findings().forEach(new FindingText(page)::print);
    }

    private void workload(WorkloadReport report) {
        Replicas replicas = report.replicas();
        String name = report.subject().title()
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
        if (!ofPod.isEmpty() || report.stuck() != null || AdmissionText.hasNews(report.admission(), wide)) {
            page.gap()
                    .text(Page.Ink.STRONG, name)
                    .text(Page.Ink.WARNING, report.stuck() == null ? "" : ": stuck in " + report.stuck())
                    .end();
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
        for (String path : report.unreadPaths(container)) {
            String writable =
                    container.container().readOnlyRootFilesystem() ? "true, so nothing can write there" : "not set";
            page.padTo(2)
                    .flow(
                            Page.Ink.PLAIN,
                            path
                                    + " is in no mount: it belongs to the image, which --pull or --images would read. readOnlyRootFilesystem is "
                                    + writable + ".",
                            2)
                    .end();
        }
        MountText mounts = new MountText(page, container);
        if (!report.paths().isEmpty()) {
            mounts.printWithCauses(report.paths(), report.filesOf(container));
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
        long stuck = report.outlines().stream().filter(Outline::stuck).count();
        if (stuck > 0) {
            parts.add(counted(stuck, "stuck pod") + " of unknown cause");
        }
        return (parts.isEmpty()
                        ? (report.workloadCount() == 0
                                        && !Coverage.of(report).objects().isEmpty()
                                ? "no pod judged"
                                : "no findings")
                        : String.join(", ", parts))
                + " in "
                + Stream.of(
                                counted(report.workloadCount(), "workload"),
                                counted(
                                        report.objects().size(),
                                        report.workloadCount() == 0 ? "object" : "other object"))
                        .filter(part -> !part.startsWith("0"))
                        .collect(Collectors.joining(" and "))
                + (unknowns == 0 ? "" : "; " + counted(unknowns, "unknown"))
                + (report.ignored().isEmpty() ? "" : "; " + report.ignored().size() + " ignored")
                + notChecked(Coverage.of(report));
    }

    static String notChecked(Coverage coverage) {
        int policies = coverage.policies().size();
        String parts = Stream.of(
                        "the pods of " + counted(coverage.objects().size(), "object"),
                        "the files of " + counted(coverage.images().size(), "image") + " (--pull reads "
                                + (coverage.images().size() == 1 ? "it)" : "them)"),
                        policies + (policies == 1 ? " policy" : " policies"),
                        coverage.noPolicies() ? "the cluster's policies" : "")
                .filter(part -> !part.isEmpty() && !part.matches("(the \\w+ of )?0 .*"))
                .collect(Collectors.joining(", "));
        return parts.isEmpty() ? "" : "; not checked: " + parts;
    }

    static String counted(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }
}
