package dev.secperm.plugin.cli;

import dev.secperm.engine.Observations;
import dev.secperm.evidence.Lists;
import dev.secperm.finding.Finding;
import dev.secperm.finding.IgnoreAnnotation;
import dev.secperm.fix.BindingRepairs;
import dev.secperm.fix.Fix;
import dev.secperm.fix.FixJson;
import dev.secperm.fix.FixSearch;
import dev.secperm.fix.MergePatch;
import dev.secperm.fix.PolicyChange;
import dev.secperm.fix.ProvedHelp;
import dev.secperm.fix.Repair;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Resource;
import dev.secperm.plugin.delivery.ClusterPatch;
import dev.secperm.plugin.delivery.FileReplacement;
import dev.secperm.plugin.delivery.Reconciler;
import dev.secperm.plugin.delivery.Sources;
import dev.secperm.plugin.host.ExitCode;
import dev.secperm.plugin.host.Host;
import dev.secperm.plugin.output.FixText;
import dev.secperm.plugin.output.ManifestText;
import dev.secperm.plugin.output.Page;
import dev.secperm.plugin.output.StructuredReport;
import dev.secperm.report.Report;
import dev.secperm.report.ReportJson;
import dev.secperm.report.WorkloadReport;
import dev.secperm.workload.Owners;
import dev.secperm.workload.Workload;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One run of {@code fix}: works out the repairs, shows them, delivers those that are wanted, and judges what is left. */
final class FixRun {
    private final FixCommand flags;
    private final Workspace workspace;
    private final boolean inCluster;
    private final Host host;
    private final FixSearch search;
    private final Sources sources;
    private final FixText notes;

    FixRun(FixCommand flags, Workspace workspace, boolean inCluster, Host host) {
        this.flags = flags;
        this.workspace = workspace;
        this.inCluster = inCluster;
        this.host = host;
        this.search = new FixSearch(workspace.engine(), flags.copyImage);
        this.sources = new Sources(workspace.files());
        this.notes = new FixText(flags.interactive ? flags.verdict.page(host) : new Page(host.err(), 0, false));
    }

    ExitCode run() {
        List<Resource> subjects = inCluster
                ? workspace.complete(
                        () -> Owners.of(workspace.subjects(), workspace.engine().snapshot()))
                : workspace.subjects();
        Report before = explain(subjects, List.of());
        // Half of an input must never pass for the whole, as it would in a post-renderer.
        if (!before.errors().isEmpty() && flags.printsObjects()) {
            return flags.verdict.exit(before, host);
        }
        List<Repair> proposed = workspace.complete(() -> repairs(subjects, before, Repair.Chooser.FIRST));
        List<Repair> chosen = chosen(subjects, before, proposed);
        if (!flags.interactive) {
            tell(before, proposed, chosen);
        }
        Map<Resource, Mapping> done = flags.delivers() ? deliver(chosen) : print(chosen);
        Report after = done.isEmpty()
                ? before
                : explain(
                        subjects.stream()
                                .map(subject -> subject.withBody(done.getOrDefault(subject, subject.body())))
                                .toList(),
                        chosen.stream()
                                .filter(repair -> done.containsKey(repair.original()))
                                .flatMap(repair ->
                                        Lists.plus(
                                                repair.additions(),
                                                repair.original().withBody(repair.body()))
                                                .stream())
                                .toList());
        if (flags.format == FixCommand.Format.JSON) {
            Set<String> made = keys(chosen.stream()
                    .filter(repair -> done.containsKey(repair.original()))
                    .toList());
            List<Mapping> fixes = proposed.stream()
                    .flatMap(repair -> repair.fixes().stream())
                    .map(fix -> FixJson.of(fix, made.contains(key(fix))))
                    .toList();
            Report helped =
                    workspace.complete(() -> new ProvedHelp(search, object -> "kubectl secperm fix").addTo(after));
            StructuredReport.json(out -> ReportJson.write(helped, Nodes.mapping("fixes", fixes), out), host.out());
        }
        return flags.verdict.exit(after, host);
    }

    private Report explain(List<Resource> subjects, List<Resource> changed) {
        return workspace
                .complete(() -> (changed.isEmpty()
                                ? workspace.engine()
                                : workspace.engine().with(changed))
                        .explain(subjects, Observations.NONE))
                .withEarlierErrors(workspace.errors())
                .ignoring(flags.verdict.ignored());
    }

    private List<Repair> chosen(List<Resource> subjects, Report before, List<Repair> proposed) {
        if (flags.interactive) {
            return repairs(subjects, before, new FixPrompt(host, notes, sources));
        }
        boolean everything = flags.unsafe || !(flags.delivers() || flags.printsObjects());
        return everything ? proposed : workspace.complete(() -> repairs(subjects, before, Repair.Chooser.FIRST_SAFE));
    }

    private List<Repair> repairs(List<Resource> subjects, Report report, Repair.Chooser chooser) {
        Repair.Chooser informed = alternatives -> {
            Fix first = alternatives.get(0);
            String reverted = inCluster ? Reconciler.warning(first.before()) : null;
            return wanted(first.before(), first.finding())
                    ? chooser.choose(alternatives.stream()
                            .map(fix -> reverted == null ? fix : fix.withRisk(reverted))
                            .toList())
                    : null;
        };
        List<Repair> ofWorkloads = report.workloads().stream()
                .map(workload -> Repair.of(search, workload.workload().resource(), informed))
                .toList();
        return report.findings()
                        .anyMatch(entry -> BindingRepairs.ABOUT_RBAC.contains(
                                entry.finding().type()))
                ? BindingRepairs.addTo(ofWorkloads, workspace.engine(), subjects, informed)
                : ofWorkloads;
    }

    private boolean wanted(Resource object, Finding finding) {
        return !flags.verdict.ignored().contains(finding.type()) && !IgnoreAnnotation.covers(object, finding.type());
    }

    private void tell(Report before, List<Repair> proposed, List<Repair> chosen) {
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
                    .filter(finding -> Repair.worthFixing(finding) && wanted(repair.original(), finding))
                    .forEach(finding -> notes.unfixed(repair.original(), finding));
            if (Workload.of(repair.original()) != null) {
                PolicyChange.behind(search, repair.original()).forEach(notes::policy);
            }
        }
        boolean said = proposed.isEmpty() && !before.errors().isEmpty();
        for (WorkloadReport workload : inCluster ? before.workloads() : List.<WorkloadReport>of()) {
            said |= tellOfFailingPod(workload);
        }
        if (!said
                && proposed.stream()
                        .allMatch(repair -> repair.fixes().isEmpty()
                                && repair.left().stream().noneMatch(Repair::worthFixing))) {
            host.tell("note", "nothing to fix");
        }
        host.err().flush();
    }

    /** A pod may fail although its template shows nothing to mend. True if there was anything to say. */
    private boolean tellOfFailingPod(WorkloadReport report) {
        Resource workload = report.workload().resource();
        List<Finding> troubles = Lists.filter(report.findings(), Repair::worthFixing);
        if (!troubles.isEmpty()) {
            List<String> ofTemplate = Lists.map(search.explain(workload).findings(), Finding::key);
            troubles.stream()
                    .filter(finding -> !ofTemplate.contains(finding.key()))
                    .forEach(finding -> notes.unfixed(workload, finding));
            return true;
        }
        Resource outdated = workspace.engine().outdatedPod(workload);
        if (outdated != null) {
            host.tell(
                    "note",
                    "the template of " + workload.ref().display() + " needs no fix; "
                            + outdated.ref().display() + " fails, but was made from an older one");
            new ClusterPatch(workspace.api(), host).tellNextSteps(workload, workload.body());
        }
        return outdated != null;
    }

    /** Returns the objects as they now stand, for those that changed. */
    private Map<Resource, Mapping> deliver(List<Repair> repairs) {
        Map<Resource, Mapping> done = bodies(repairs);
        if (inCluster) {
            ClusterPatch patch = new ClusterPatch(workspace.api(), host);
            repairs.forEach(repair -> repair.additions().forEach(patch::create));
            repairs.stream()
                    .filter(repair ->
                            done.containsKey(repair.original()) && !patch.apply(repair.original(), repair.body()))
                    .forEach(repair -> done.remove(repair.original()));
        } else {
            List<Sources.Edited> edited = sources.repair(repairs, false);
            FileReplacement.write(edited);
            edited.forEach(file -> host.tell("wrote", file.before().name()));
        }
        return done;
    }

    /** Returns the objects as the output has them, for those that changed. A diff changes nothing. */
    private Map<Resource, Mapping> print(List<Repair> repairs) {
        switch (flags.format) {
            case YAML -> host.out().print(Sources.stream(sources.repair(repairs, true)));
            case PATCH -> printPatches(repairs);
            case DIFF -> sources.repair(repairs, false).forEach(file -> flags.printDiff(file, host));
            case JSON -> {}
        }
        return flags.printsObjects() ? bodies(repairs) : Map.of();
    }

    private void printPatches(List<Repair> repairs) {
        ManifestText.yaml(
                repairs.stream()
                        .filter(Repair::changes)
                        .flatMap(repair -> Stream.concat(
                                repair.additions().stream().map(Resource::body),
                                Stream.of(MergePatch.of(repair.original(), repair.body()))))
                        .toList(),
                host.out());

        if (!flags.input.kustomizations.isEmpty() && Lists.any(repairs, Repair::changes)) {
            host.tell(
                    "note",
                    "a patch names its object as it is built. If the kustomization sets a namespace, prefix or suffix, list the patch with `target: {kind: KIND, name: NAME}` and the name that the object has before");
        }
    }

    private Map<Resource, Mapping> bodies(List<Repair> repairs) {
        Map<Resource, Mapping> bodies = new IdentityHashMap<>();
        repairs.stream().filter(Repair::changes).forEach(repair -> bodies.put(repair.original(), repair.body()));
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
