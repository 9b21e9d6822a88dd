package dev.secperm.plugin.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.secperm.finding.Finding;
import dev.secperm.fix.Fix;
import dev.secperm.fix.FixJson;
import dev.secperm.fix.MergePatch;
import dev.secperm.fix.PolicyChange;
import dev.secperm.fix.Repair;
import dev.secperm.fix.Search;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Resource;
import dev.secperm.plugin.delivery.ClusterPatch;
import dev.secperm.plugin.delivery.FileReplacement;
import dev.secperm.plugin.delivery.Manager;
import dev.secperm.plugin.delivery.Sources;
import dev.secperm.plugin.delivery.UnifiedDiff;
import dev.secperm.plugin.host.ExitCode;
import dev.secperm.plugin.host.Host;
import dev.secperm.plugin.output.FixText;
import dev.secperm.plugin.output.ManifestText;
import dev.secperm.plugin.output.Page;
import dev.secperm.plugin.output.StructuredReport;
import dev.secperm.report.Report;
import dev.secperm.report.ReportJson;
import dev.secperm.report.Sightings;
import dev.secperm.workload.Owners;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** One run of {@code fix}: works out the repairs, shows them, delivers those that are wanted, and judges what is left. */
final class FixRun {
    private final FixCommand flags;
    private final Workspace workspace;
    private final boolean inCluster;
    private final Host host;
    private final Search search;
    private final Sources sources;
    private final FixText notes;

    FixRun(FixCommand flags, Workspace workspace, boolean inCluster, Host host) {
        this.flags = flags;
        this.workspace = workspace;
        this.inCluster = inCluster;
        this.host = host;
        this.search = new Search(workspace.engine(), flags.copyImage);
        this.sources = new Sources(workspace.files());
        this.notes = new FixText(flags.interactive ? flags.verdict.page(host) : new Page(host.err(), 0, false));
    }

    ExitCode run() {
        List<Resource> subjects = inCluster
                ? workspace.complete(
                        () -> Owners.of(workspace.subjects(), workspace.engine().snapshot()))
                : workspace.subjects();
        Report before = explain(subjects);
        // Half of an input must never pass for the whole, as it would in a post-renderer.
        if (!before.errors().isEmpty() && flags.printsObjects()) {
            return flags.verdict.exit(before, host);
        }
        List<Repair> proposed = workspace.complete(() -> repairs(before, Repair.Chooser.FIRST));
        List<Repair> chosen = chosen(before, proposed);
        if (!flags.interactive) {
            tell(proposed, chosen);
        }
        Map<Resource, Mapping> done = flags.delivers() ? deliver(chosen) : print(chosen);
        Report after = done.isEmpty()
                ? before
                : explain(subjects.stream()
                        .map(subject -> subject.withBody(done.getOrDefault(subject, subject.body())))
                        .toList());
        if (flags.format == FixCommand.Format.JSON) {
            Set<String> made = keys(chosen.stream()
                    .filter(repair -> done.containsKey(repair.original()))
                    .toList());
            List<Mapping> fixes = proposed.stream()
                    .flatMap(repair -> repair.fixes().stream())
                    .map(fix -> FixJson.of(fix, made.contains(key(fix))))
                    .toList();
            StructuredReport.json(out -> ReportJson.write(after, Nodes.mapping("fixes", fixes), out), host.out());
        }
        return flags.verdict.exit(after, host);
    }

    private Report explain(List<Resource> subjects) {
        return workspace
                .complete(() -> workspace.engine().explain(subjects, Sightings.NONE))
                .withEarlierErrors(workspace.errors());
    }

    private List<Repair> chosen(Report before, List<Repair> proposed) {
        if (flags.interactive) {
            return repairs(before, new Interview(host, notes, sources));
        }
        boolean everything = flags.unsafe || !(flags.delivers() || flags.printsObjects());
        return everything ? proposed : workspace.complete(() -> repairs(before, Repair.Chooser.FIRST_SAFE));
    }

    private List<Repair> repairs(Report report, Repair.Chooser chooser) {
        return report.workloads().stream()
                .map(workload -> workload.workload().resource())
                .map(workload -> {
                    String reverted = inCluster ? Manager.warning(workload) : null;
                    return Repair.of(
                            search,
                            workload,
                            reverted == null
                                    ? chooser
                                    : alternatives -> chooser.choose(alternatives.stream()
                                            .map(fix -> fix.withRisk(reverted))
                                            .toList()));
                })
                .toList();
    }

    private void tell(List<Repair> proposed, List<Repair> chosen) {
        Set<String> made = keys(chosen);
        for (int i = 0; i < proposed.size(); i++) {
            Repair repair = proposed.get(i);
            chosen.get(i).fixes().forEach(fix -> notes.fix(fix, ""));
            Set<String> left = chosen.get(i).left().stream().map(Finding::key).collect(Collectors.toSet());
            repair.fixes().stream()
                    .filter(fix -> !made.contains(key(fix))
                            && left.contains(fix.finding().key()))
                    .forEach(fix -> notes.fix(fix, ", left out without --unsafe"));
            repair.left().stream()
                    .filter(Repair::worthFixing)
                    .forEach(finding -> notes.unfixed(repair.original(), finding));
            PolicyChange.behind(search, repair.original()).forEach(notes::policy);
        }
        if (proposed.stream()
                .allMatch(repair ->
                        repair.fixes().isEmpty() && repair.left().stream().noneMatch(Repair::worthFixing))) {
            host.tell("note", "nothing to fix");
        }
        host.err().flush();
    }

    /** Returns the objects as they now stand, for those that changed. */
    private Map<Resource, Mapping> deliver(List<Repair> repairs) {
        Map<Resource, Mapping> done = bodies(repairs);
        if (inCluster) {
            ClusterPatch patch = new ClusterPatch(workspace.api(), host);
            repairs.stream()
                    .filter(repair ->
                            done.containsKey(repair.original()) && !patch.apply(repair.original(), repair.body()))
                    .forEach(repair -> done.remove(repair.original()));
        } else {
            List<Sources.Edited> edited = sources.edit(changes(repairs, false), false);
            FileReplacement.write(edited);
            edited.forEach(file -> host.tell("wrote", file.before().name()));
        }
        return done;
    }

    /** Returns the objects as the output has them, for those that changed. A diff changes nothing. */
    private Map<Resource, Mapping> print(List<Repair> repairs) {
        switch (flags.format) {
            case YAML -> host.out().print(Sources.stream(sources.edit(changes(repairs, true), true)));
            case PATCH ->
                ManifestText.yaml(
                        changes(repairs, false).stream()
                                .map(change -> MergePatch.of(change.getKey(), change.getValue()))
                                .toList(),
                        host.out());
            case DIFF -> sources.edit(changes(repairs, false), false).forEach(this::printDiff);
            case JSON -> {}
        }
        return flags.printsObjects() ? bodies(repairs) : Map.of();
    }

    private void printDiff(Sources.Edited file) {
        List<String> lines = UnifiedDiff.of(file.before(), file.after());
        if (host.terminal().width() > 0 || flags.verdict.colour == VerdictFlags.Colour.ALWAYS) {
            new FixText(flags.verdict.page(host)).diff(lines);
        } else {
            lines.forEach(line -> host.out().print(line + "\n"));
        }
        if (!file.before().charset().equals(UTF_8)) {
            host.tell(
                    "note",
                    "git cannot apply a diff to " + file.before().name() + ", which is "
                            + file.before().charset() + "; use --write");
        }
    }

    private List<Map.Entry<Resource, Mapping>> changes(List<Repair> repairs, boolean all) {
        return repairs.stream()
                .filter(repair -> (all && inCluster) || !repair.fixes().isEmpty())
                .map(repair -> Map.entry(repair.original(), repair.body()))
                .toList();
    }

    private Map<Resource, Mapping> bodies(List<Repair> repairs) {
        Map<Resource, Mapping> bodies = new IdentityHashMap<>();
        changes(repairs, false).forEach(change -> bodies.put(change.getKey(), change.getValue()));
        return bodies;
    }

    private static Set<String> keys(List<Repair> repairs) {
        return repairs.stream()
                .flatMap(repair -> repair.fixes().stream())
                .map(FixRun::key)
                .collect(Collectors.toSet());
    }

    private static String key(Fix fix) {
        return fix.before().ref() + " " + fix.finding().key() + " " + fix.title();
    }
}
