package dev.secperm.fix;

import dev.secperm.admission.blame.Blame;
import dev.secperm.engine.Engine;
import dev.secperm.evidence.Attribution;
import dev.secperm.evidence.Evidence;
import dev.secperm.evidence.Lists;
import dev.secperm.evidence.Truth;
import dev.secperm.files.ContainerFiles;
import dev.secperm.finding.Finding;
import dev.secperm.finding.FindingKey;
import dev.secperm.finding.FindingType;
import dev.secperm.finding.rules.ProgramRefuses;
import dev.secperm.fix.cures.Edit;
import dev.secperm.report.WorkloadReport;
import dev.secperm.workload.Workload;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Puts each finding's proved fix into its help. The command is the one that makes the fixes of this workload; it may be empty. */
public record ProvedHelp(Engine engine, FixOptions options, String command) {
    public static final String DRY_RUN = "--dry-run=server";

    /** The report that the trials of this workload are compared with. It needs nearly all that they need from a cluster. */
    public static WorkloadReport start(Engine engine, WorkloadReport workload) {
        return FixSearch.start(engine, workload.written());
    }

    /** As {@link #start}, but quicker, for a caller that still has the report as {@link Engine#explain} gave it. */
    public static WorkloadReport startFrom(Engine engine, WorkloadReport judged) {
        return FixSearch.start(engine, judged);
    }

    public WorkloadReport addTo(WorkloadReport workload, WorkloadReport start) {
        FixSearch search = new FixSearch(engine, start, options, new TrialBudget());
        AlikeFindings alike = new AlikeFindings(search);
        Map<FindingKey, List<Finding>> byKey =
                search.before().findings().stream().collect(Collectors.groupingBy(Finding::key));
        Map<Finding, Fix> shared = new IdentityHashMap<>();
        return workload.withFindings(Lists.map(workload.findings(), finding -> {
            Finding same =
                    finding.worthFixing() ? counterpart(finding, byKey.getOrDefault(finding.key(), List.of())) : null;
            if (same == null) {
                return finding;
            }
            for (FixSearch.Proved proved :
                    shared.containsKey(same) ? List.<FixSearch.Proved>of() : search.fixes(same, 1)) {
                shared.put(same, proved.fix());
                alike.curedBy(proved).forEach(other -> shared.putIfAbsent(other, proved.fix()));
                alike.repeat(proved).forEach(fix -> shared.putIfAbsent(fix.finding(), fix));
            }
            Fix fix = shared.get(same);
            return fix == null
                    ? withoutFix(search, finding, same)
                    : finding.withHelp((help(search.before(), finding, fix) + commandHint(workload, finding)).strip());
        }));
    }

    /**
     * The line that names the fix command. For a live pod that command edits the template, so it needs a dry run to
     * see a change that only admission made.
     */
    private String commandHint(WorkloadReport report, Finding finding) {
        Workload workload = report.workload();
        if (command.isEmpty()) {
            return "";
        } else if (workload.stored() && Blame.outOfDate(workload.resource(), engine.snapshot())) {
            return "this pod is older than its workload's template. `" + command
                    + "` says whether that template still needs a change.";
        }
        boolean unreplayed = workload.stored()
                && !command.contains(DRY_RUN)
                && Lists.any(
                        finding.because(),
                        cause -> cause.source() instanceof Attribution by && by.evidence() == Evidence.SUSPECTED);
        return unreplayed
                ? "`" + command + " " + DRY_RUN + "` shows the change, if admission still does this to new pods."
                : "`" + command + "` shows the change.";
    }

    /** A cure that the object's source cannot take is still worth knowing. */
    private Finding withoutFix(FixSearch search, Finding finding, Finding same) {
        List<FixSearch.Proved> beyond = options.reach() == Reach.ANY
                ? List.of()
                : new FixSearch(engine, search.before(), options.within(Reach.ANY), new TrialBudget()).fixes(same, 1);
        if (!beyond.isEmpty()) {
            return finding.withHelp(help(search.before(), finding, beyond.get(0).fix())
                    + "the source of this object has no setting for that; `" + command + "` says what else can do it.");
        }
        Finding explained = search.withObstacle(same);
        return explained == same ? finding : finding.withHelp(explained.ownHelp());
    }

    private static @Nullable Finding counterpart(Finding finding, List<Finding> withItsKey) {
        return withItsKey.stream()
                .filter(other -> other.place().source() == finding.place().source())
                .findFirst()
                .orElse(withItsKey.isEmpty() ? null : withItsKey.get(0));
    }

    private String help(WorkloadReport before, Finding finding, Fix fix) {
        String advice = finding.type().is(FindingType.Trait.WIDENING)
                ? "nothing, unless the program insists on a file that only its owner can read. If it does, "
                : fix.methods().contains(Edit.Method.PRIVATE_COPY) && beyondModes(before, finding)
                        ? "no defaultMode can cure this.\n"
                        : "";
        return advice + fix.title() + ".\n"
                + fix.risks().stream().map(risk -> "cost: " + risk + ".\n").collect(Collectors.joining());
    }

    /**
     * Whether it is certain that no mode can cure the finding. A mode might still do if the image may run as root and
     * no fsGroup widens the file.
     */
    private static boolean beyondModes(WorkloadReport workload, Finding finding) {
        ContainerFiles container = workload.container(finding.place().container());
        return finding.type() == ProgramRefuses.TYPE
                && (workload.files().fsGroup() != null
                        || (container != null
                                && container.identity().credentials().isRoot() != Truth.UNKNOWN));
    }
}
