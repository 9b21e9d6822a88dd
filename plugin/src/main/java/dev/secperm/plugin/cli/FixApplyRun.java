package dev.secperm.plugin.cli;

import dev.secperm.evidence.Lists;
import dev.secperm.finding.bindings.ApplyFindings;
import dev.secperm.fix.ApplyFix;
import dev.secperm.fix.FixJson;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Resource;
import dev.secperm.plugin.host.ExitCode;
import dev.secperm.plugin.host.Host;
import dev.secperm.plugin.output.FixText;
import dev.secperm.plugin.output.ManifestText;
import dev.secperm.plugin.output.Page;
import dev.secperm.plugin.output.StructuredReport;
import dev.secperm.report.Report;
import dev.secperm.report.ReportJson;
import dev.secperm.source.text.Edited;
import dev.secperm.usecase.StudyApply;
import java.util.List;
import java.util.Map;

/** One run of {@code fix apply}: shows every proved way, and delivers one. */
record FixApplyRun(FixCommand flags, Workspace workspace, Host host) {
    ExitCode run() {
        StudyApply study = flags.applyFlags.study(workspace);
        Report before = study.report();
        List<ApplyFix> fixes = study.fixes();
        FixText notes = new FixText(new Page(host.err(), 0, false));
        before.findings().forEach(entry -> notes.heading(entry.object(), entry.finding()));
        fixes.forEach(notes::way);
        if (fixes.isEmpty()) {
            host.tell("note", whyNoFix(before));
        }
        host.err().flush();
        ApplyFix chosen = fixes.stream()
                .filter(fix -> flags.grant
                        ? fix.way() == ApplyFix.Way.GRANT
                        : flags.narrow == (fix.way() == ApplyFix.Way.NARROW))
                .findFirst()
                .filter(this::allowed)
                .orElse(null);
        boolean delivered = chosen != null && deliver(chosen);
        if (flags.format == FixCommand.Format.JSON) {
            StructuredReport.json(
                    out -> ReportJson.write(
                            before,
                            Nodes.mapping(
                                    "fixes",
                                    fixes.stream()
                                            .map(fix -> FixJson.of(fix, flags.delivers() && delivered && fix == chosen))
                                            .toList()),
                            out),
                    host.out());
        }
        // A stage or a grant is only a manifest until somebody applies it.
        boolean cured = chosen != null
                && delivered
                && (chosen.way() == ApplyFix.Way.REORDER || chosen.way() == ApplyFix.Way.NARROW)
                && (flags.delivers() || flags.printsObjects())
                && before.errors().isEmpty();
        return cured ? ExitCode.CLEAN : flags.verdict.exit(before, host);
    }

    private static String whyNoFix(Report report) {
        if (report.findings().findAny().isEmpty()) {
            return "nothing to fix";
        }
        if (report.findings().anyMatch(entry -> entry.finding().type() == ApplyFindings.ROLE_REF_IMMUTABLE)) {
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
            host.tell(
                    "note",
                    (fix.way() == ApplyFix.Way.GRANT ? "the grant" : "the narrowing")
                            + " is left out without --unsafe");
        }
        return allowed;
    }

    /** False if a file had to be left as it is. */
    private boolean deliver(ApplyFix fix) {
        List<Mapping> bodies = fix.objects().stream().map(Resource::body).toList();
        if (flags.printsObjects()) {
            ManifestText.yaml(bodies, host.out());
            return true;
        }
        List<Edited> files = switch (fix.way()) {
            case REORDER -> workspace.texts().reorder(fix.objects());
            case NARROW ->
                workspace.texts().edit(Lists.map(fix.objects(), role -> Map.entry(role, role.body())), false);
            case STAGES -> List.of(Edited.created("secperm-first-stage.yaml", bodies));
            case GRANT -> List.of(Edited.created("secperm-grant.yaml", bodies));
        };
        if (flags.delivers()) {
            return flags.editor(host).write(files).size() == files.size();
        } else if (flags.format == FixCommand.Format.DIFF) {
            files.forEach(flags.editor(host)::printDiff);
        }
        return true;
    }
}
