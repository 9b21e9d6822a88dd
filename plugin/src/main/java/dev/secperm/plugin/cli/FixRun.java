package dev.secperm.plugin.cli;

import dev.secperm.evidence.Lists;
import dev.secperm.fix.Fix;
import dev.secperm.fix.FixJson;
import dev.secperm.fix.FixOptions;
import dev.secperm.fix.MergePatch;
import dev.secperm.fix.Repair;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Resource;
import dev.secperm.plugin.delivery.ClusterPatch;
import dev.secperm.plugin.delivery.Sources;
import dev.secperm.plugin.host.ExitCode;
import dev.secperm.plugin.host.Host;
import dev.secperm.plugin.output.FixText;
import dev.secperm.plugin.output.ManifestText;
import dev.secperm.plugin.output.Page;
import dev.secperm.plugin.output.StructuredReport;
import dev.secperm.report.Report;
import dev.secperm.report.ReportJson;
import dev.secperm.usecase.Explain;
import dev.secperm.usecase.FixAll;
import dev.secperm.usecase.FixPlan;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One run of {@code fix}: shows the plan, delivers it as the flags say, and ends by what is left. */
record FixRun(FixCommand flags, Workspace workspace, boolean inCluster, Host host) {
    ExitCode run() {
        FixAll named = new FixAll(
                workspace.runner(), workspace.input(), new FixOptions(flags.copyImage, false, flags.verdict.ignored()));
        FixAll fixer = inCluster ? named.ofOwners() : named;
        Report before = fixer.after(List.of());
        // Half of an input must never pass for the whole, as it would in a post-renderer.
        if (!before.errors().isEmpty() && flags.printsObjects()) {
            return flags.verdict.exit(before, host);
        }
        FixText text = new FixText(flags.interactive ? flags.verdict.page(host) : new Page(host.err(), 0, false));
        FixPlan plan = fixer.plan(
                before,
                !flags.unsafe && (flags.delivers() || flags.printsObjects()),
                flags.interactive ? new FixPrompt(host, text, workspace.sources()) : null);
        if (!flags.interactive) {
            tell(plan, text);
        }
        List<Repair> made = flags.delivers() ? deliver(plan.chosen()) : print(plan.chosen());
        Report after = made.isEmpty() ? before : fixer.after(made);
        if (flags.format == FixCommand.Format.JSON) {
            printJson(
                    plan,
                    made,
                    new Explain(workspace.runner()).withHelp(after, fixer.options(), object -> "kubectl secperm fix"));
        }
        return flags.verdict.exit(after.withinReachOfFixes(), host);
    }

    private void tell(FixPlan plan, FixText text) {
        for (FixPlan.Note note : plan.notes()) {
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
        if (plan.notes().isEmpty()
                && (plan.before().errors().isEmpty()
                        || !plan.before().workloads().isEmpty())) {
            host.tell("note", "nothing to fix");
        }
        host.err().flush();
    }

    /** Returns the repairs that were made. */
    private List<Repair> deliver(List<Repair> repairs) {
        List<Repair> changes = Lists.filter(repairs, Repair::changes);
        if (inCluster) {
            changes.forEach(repair -> repair.additions().forEach(patcher()::create));
            return Lists.filter(
                    changes, repair -> !repair.edits() || patcher().apply(repair.original(), repair.body()));
        }
        Set<String> written = Set.copyOf(Lists.map(
                flags.editor(host).write(workspace.sources().repair(changes, false)),
                file -> file.before().name()));
        return Lists.filter(
                changes, repair -> written.contains(repair.original().file()));
    }

    /** Returns the repairs that the output holds. A diff changes nothing. */
    private List<Repair> print(List<Repair> repairs) {
        List<Repair> changes = Lists.filter(repairs, Repair::changes);
        switch (flags.format) {
            case YAML -> host.out().print(Sources.stream(workspace.sources().repair(repairs, true)));
            case PATCH -> {
                return printPatches(changes);
            }
            case DIFF -> workspace.sources().repair(changes, false).forEach(flags.editor(host)::printDiff);
            case JSON -> {}
        }
        return flags.printsObjects() ? changes : List.of();
    }

    private List<Repair> printPatches(List<Repair> changes) {
        Predicate<Repair> discloses = repair -> MergePatch.discloses(repair.original(), repair.body());
        List<Repair> shown = Lists.filter(changes, discloses.negate());
        ManifestText.yaml(
                shown.stream()
                        .flatMap(repair -> Stream.concat(
                                repair.additions().stream().map(Resource::body),
                                repair.edits()
                                        ? Stream.of(MergePatch.of(repair.original(), repair.body()))
                                        : Stream.of()))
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
        if (!flags.input.kustomizations.isEmpty() && !shown.isEmpty()) {
            host.tell(
                    "note",
                    "a patch names its object as it is built. If the kustomization sets a namespace, prefix or suffix, list the patch with `target: {kind: KIND, name: NAME}` and the name that the object has before");
        }
        return shown;
    }

    private void printJson(FixPlan plan, List<Repair> made, Report report) {
        Set<Object> applied = made.stream()
                .flatMap(repair -> repair.fixes().stream())
                .map(Fix::identity)
                .collect(Collectors.toSet());
        List<Mapping> fixes = plan.proposed().stream()
                .flatMap(repair -> repair.fixes().stream())
                .map(fix -> FixJson.of(fix, applied.contains(fix.identity())))
                .toList();
        StructuredReport.json(out -> ReportJson.write(report, Nodes.mapping("fixes", fixes), out), host.out());
    }

    private ClusterPatch patcher() {
        return new ClusterPatch(workspace.api(), workspace.live().discovery(), host);
    }
}
