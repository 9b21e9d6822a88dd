package dev.secperm.plugin.cli;

import dev.secperm.engine.BindingReports;
import dev.secperm.finding.FindingType;
import dev.secperm.fix.ApplyFix;
import dev.secperm.fix.FixJson;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Resource;
import dev.secperm.plugin.delivery.FileReplacement;
import dev.secperm.plugin.delivery.Sources;
import dev.secperm.plugin.host.ExitCode;
import dev.secperm.plugin.host.Host;
import dev.secperm.plugin.output.FixText;
import dev.secperm.plugin.output.ManifestText;
import dev.secperm.plugin.output.Page;
import dev.secperm.plugin.output.StructuredReport;
import dev.secperm.report.Report;
import dev.secperm.report.ReportJson;
import java.util.List;

/** One run of {@code fix apply}: shows every proved way, and delivers one. */
record FixApplyRun(FixCommand flags, Workspace workspace, Host host) {
    ExitCode run() {
        ApplyFlags.Study study = flags.applyFlags.study(workspace, flags.input);
        Report before = workspace
                .complete(() -> BindingReports.ofApply(study.apply(), study.objects()))
                .withEarlierErrors(workspace.errors());
        List<ApplyFix> fixes = workspace.complete(() -> ApplyFix.all(study.apply(), study.objects()));
        FixText notes = new FixText(new Page(host.err(), 0, false));
        before.findings().forEach(entry -> notes.heading(entry.object(), entry.finding()));
        fixes.forEach(notes::way);
        if (fixes.isEmpty()) {
            host.tell("note", whyNoFix(before));
        }
        host.err().flush();
        ApplyFix chosen = fixes.stream()
                .filter(fix -> !flags.grant || !fix.safe())
                .findFirst()
                .filter(this::allowed)
                .orElse(null);
        if (flags.format == FixCommand.Format.JSON) {
            StructuredReport.json(
                    out -> ReportJson.write(
                            before,
                            Nodes.mapping(
                                    "fixes",
                                    fixes.stream()
                                            .map(fix -> FixJson.of(fix, flags.delivers() && fix == chosen))
                                            .toList()),
                            out),
                    host.out());
        }
        if (chosen != null) {
            deliver(chosen);
        }
        // A stage or a grant is only a manifest until somebody applies it.
        boolean cured = chosen != null
                && chosen.way() == ApplyFix.Way.REORDER
                && (flags.delivers() || flags.printsObjects())
                && before.errors().isEmpty();
        return cured ? ExitCode.CLEAN : flags.verdict.exit(before, host);
    }

    private static String whyNoFix(Report report) {
        if (report.findings().findAny().isEmpty()) {
            return "nothing to fix";
        }
        if (report.findings().anyMatch(entry -> entry.finding().type() == FindingType.ROLE_REF_IMMUTABLE)) {
            return "a roleRef cannot change; give the binding a new name, or delete the old one";
        }
        return "no order cures this, and a grant would need *, escalate, or leave to bind a role that holds everything,"
                + " which secperm never offers";
    }

    private boolean allowed(ApplyFix fix) {
        if (flags.interactive) {
            return FixPrompt.confirm(host, fix.title());
        }
        boolean allowed = fix.safe() || flags.unsafe || !(flags.delivers() || flags.printsObjects());
        if (!allowed) {
            host.tell("note", "the grant is left out without --unsafe");
        }
        return allowed;
    }

    private void deliver(ApplyFix fix) {
        List<Mapping> bodies = fix.objects().stream().map(Resource::body).toList();
        if (flags.printsObjects()) {
            ManifestText.yaml(bodies, host.out());
            return;
        }
        Sources sources = new Sources(workspace.files());
        List<Sources.Edited> files = fix.way() == ApplyFix.Way.REORDER
                ? sources.reorder(fix.objects())
                : List.of(Sources.created(fix.safe() ? "secperm-first-stage.yaml" : "secperm-grant.yaml", bodies));
        if (flags.delivers()) {
            files.stream().filter(Sources.Edited::isNew).forEach(file -> FileReplacement.create(file.after()));
            FileReplacement.write(files.stream().filter(file -> !file.isNew()).toList());
            files.forEach(file -> host.tell("wrote", file.before().name()));
        } else if (flags.format == FixCommand.Format.DIFF) {
            files.forEach(file -> flags.printDiff(file, host));
        }
    }
}
