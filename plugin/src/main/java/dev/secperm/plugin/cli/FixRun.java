package dev.secperm.plugin.cli;

import dev.secperm.evidence.Lists;
import dev.secperm.evidence.ShellWords;
import dev.secperm.fix.Fix;
import dev.secperm.fix.FixJson;
import dev.secperm.fix.FixOptions;
import dev.secperm.fix.MergePatch;
import dev.secperm.fix.Repair;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Resource;
import dev.secperm.plugin.delivery.ClusterPatch;
import dev.secperm.plugin.host.ExitCode;
import dev.secperm.plugin.host.Host;
import dev.secperm.plugin.live.Keepers;
import dev.secperm.plugin.output.FixText;
import dev.secperm.plugin.output.ManifestText;
import dev.secperm.plugin.output.Page;
import dev.secperm.plugin.output.StructuredReport;
import dev.secperm.report.HelmOutput;
import dev.secperm.report.Report;
import dev.secperm.report.ReportJson;
import dev.secperm.source.ClusterObjects;
import dev.secperm.source.Drift;
import dev.secperm.source.text.Edited;
import dev.secperm.usecase.Explain;
import dev.secperm.usecase.FixAll;
import dev.secperm.usecase.FixPlan;
import dev.secperm.usecase.FixWorlds;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One run of {@code fix}: shows the plan, delivers it as the flags say, and takes the exit code from the findings that
 * are left.
 */
record FixRun(FixCommand flags, Workspace workspace, boolean inCluster, Host host) {
    ExitCode run() {
        FixWorlds worlds = new FixWorlds(
                workspace.worlds(), new FixOptions(flags.copyImage, flags.verdict.ignored()), workspace.draft());
        FixText text = new FixText(flags.interactive ? flags.verdict.page(host) : new Page(host.err(), 0, false));
        if (flags.printsObjects()) {
            return printObjects(worlds.fixer(workspace.worlds().all().get(0), workspace.draft()), text);
        }
        FixPrompt prompt = new FixPrompt(host, text);
        FixWorlds.Result result = worlds.plan(
                !flags.unsafe && flags.delivers(),
                (source, draft) -> flags.interactive ? prompt.in(source, draft) : null);
        List<FixPlan> plans = Lists.map(result.parts(), FixWorlds.Part::plan);
        if (!flags.interactive) {
            tell(plans, text);
        }
        Predicate<Repair> made = flags.delivers() ? deliver(result) : print(result);
        Report after = Report.EMPTY;
        for (FixWorlds.Part part : result.parts()) {
            List<Repair> repairs = Lists.filter(part.plan().chosen(), repair -> repair.changes() && made.test(repair));
            Report report = repairs.isEmpty()
                            && (flags.delivers() || result.parts().size() == 1)
                    ? part.plan().before()
                    : (flags.delivers() ? part.fixer() : worlds.fixer(part.world(), workspace.draft())).after(repairs);
            after = after.plus(
                    flags.format == FixCommand.Format.JSON
                            ? new Explain(part.fixer().runner())
                                    .withHelp(
                                            report,
                                            worlds.forHelp(part.world(), report),
                                            object -> "kubectl secperm fix")
                            : report);
        }
        if (flags.format == FixCommand.Format.JSON) {
            printJson(plans, made, after);
        }
        return flags.verdict.exit(after.withinReachOfFixes(), host);
    }

    /** {@code -o yaml} and {@code -o patch} print rendered objects, so they can hold fixes that a chart's values could not. */
    private ExitCode printObjects(FixAll fixer, FixText text) {
        Report before = fixer.after(List.of());
        // Half of an input must never pass for the whole, as it would in a post-renderer.
        if (!before.errors().isEmpty()) {
            return flags.verdict.exit(before, host);
        }
        FixPlan plan = fixer.plan(before, !flags.unsafe, null);
        tell(List.of(plan), text);
        List<Repair> made = Lists.filter(plan.chosen(), Repair::changes);
        if (flags.format == FixCommand.Format.PATCH) {
            made = printPatches(made);
        } else {
            host.out()
                    .print(Edited.stream(
                            inCluster
                                    ? ClusterObjects.texts(plan.chosen())
                                    : workspace.texts().repair(made, true)));
        }
        return flags.verdict.exit((made.isEmpty() ? before : fixer.after(made)).withinReachOfFixes(), host);
    }

    private void tell(List<FixPlan> plans, FixText text) {
        List<FixPlan.Note> notes =
                plans.stream().flatMap(plan -> plan.notes().stream()).toList();
        for (FixPlan.Note note : notes) {
            if (note instanceof FixPlan.Note.OutdatedPod outdated) {
                host.tell(
                        "note",
                        "the template of " + outdated.workload().ref().display() + " needs no fix; "
                                + outdated.pod().ref().display() + " fails, but was made from an older one");
                patcher().tellNextSteps(outdated.workload(), outdated.workload().body());
            } else {
                text.note(note);
            }
        }
        Report before = plans.stream().map(FixPlan::before).reduce(Report.EMPTY, Report::plus);
        if (notes.isEmpty() && (before.errors().isEmpty() || !before.workloads().isEmpty())) {
            host.tell("note", "nothing to fix");
        }
        if (inCluster) {
            plans.get(0).proposed().stream()
                    .filter(Repair::edits)
                    .flatMap(repair -> Stream.ofNullable(Keepers.whereToFix(
                            repair.original(), workspace.live().discovery())))
                    .distinct()
                    .forEach(advice -> host.tell("note", advice));
        } else if (flags.input.charts.chart == null
                && workspace.runner().asFetched().onOpenShift()
                && HelmOutput.ignoresOpenShift(before)) {
            host.tell("note", HelmOutput.ADVICE);
        }
        host.err().flush();
    }

    /** Returns the test of whether a repair was made. */
    private Predicate<Repair> deliver(FixWorlds.Result result) {
        if (inCluster) {
            List<Repair> changes = Lists.filter(result.parts().get(0).plan().chosen(), Repair::changes);
            changes.forEach(repair -> repair.additions().forEach(patcher()::create));
            Set<Repair> made = Collections.newSetFromMap(new IdentityHashMap<>());
            made.addAll(Lists.filter(
                    changes, repair -> !repair.edits() || patcher().apply(repair.original(), repair.body())));
            return made::contains;
        }
        List<Edited> files = result.draft().get().changes();
        Set<String> refused =
                new HashSet<>(Lists.map(files, file -> file.before().name()));
        flags.editor(host)
                .write(files)
                .forEach(file -> refused.remove(file.before().name()));
        tellOfNewValues(files);
        return repair -> !refused.contains(repair.original().file());
    }

    /** Prints the diffs. That changes no file, so no repair counts as made. */
    private Predicate<Repair> print(FixWorlds.Result result) {
        if (flags.format == FixCommand.Format.DIFF) {
            Set<String> copied = Drift.confidentialTexts(result.parts().stream()
                    .filter(part -> !part.world().source().exact())
                    .flatMap(part -> part.plan().chosen().stream())
                    .toList());
            List<Edited> files = result.draft().get().changes();
            files.forEach(file -> flags.editor(host).printDiff(file, copied));
            tellOfNewValues(files);
        }
        return repair -> false;
    }

    private void tellOfNewValues(List<Edited> files) {
        String spare = workspace.spareValues();
        if (spare != null && Lists.any(files, file -> file.after().name().equals(spare))) {
            host.tell(
                    "note",
                    "give helm the new file after all other values: " + ShellWords.line(List.of("--values", spare)));
        }
    }

    private List<Repair> printPatches(List<Repair> changes) {
        Predicate<Repair> discloses = repair -> MergePatch.discloses(repair.original(), repair.body());
        List<Repair> shown = Lists.filter(changes, discloses.negate());
        ManifestText.yaml(
                shown.stream()
                        .flatMap(repair -> Stream.concat(
                                repair.additions().stream().map(Resource::body),
                                repair.edits() ? Stream.of(workspace.source().patch(repair)) : Stream.of()))
                        .toList(),
                host.out());
        Lists.filter(changes, discloses)
                .forEach(
                        repair -> host.tell(
                                "note",
                                "the patch of " + repair.original().ref().display()
                                        + " is not shown: it would repeat a command, which may hold a credential. -o yaml prints the result"));
        if (Lists.any(shown, repair -> repair.original().kind() == null)) {
            host.tell(
                    "note",
                    "the patch of a custom resource repeats its lists whole; give `kubectl patch` the flag --type=merge");
        }
        return shown;
    }

    private void printJson(List<FixPlan> plans, Predicate<Repair> made, Report report) {
        Set<Object> applied = plans.stream()
                .flatMap(plan -> plan.chosen().stream())
                .filter(made)
                .flatMap(repair -> repair.fixes().stream())
                .map(Fix::identity)
                .collect(Collectors.toSet());
        List<Mapping> fixes = plans.stream()
                .flatMap(plan -> plan.proposed().stream())
                .flatMap(repair -> repair.fixes().stream())
                .map(fix -> FixJson.of(fix, applied.contains(fix.identity())))
                .toList();
        StructuredReport.json(out -> ReportJson.write(report, Nodes.mapping("fixes", fixes), out), host.out());
    }

    private ClusterPatch patcher() {
        return new ClusterPatch(workspace.api(), workspace.live().discovery(), host);
    }
}
