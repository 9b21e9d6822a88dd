package dev.secperm.usecase;

import dev.secperm.finding.Finding;
import dev.secperm.fix.Fix;
import dev.secperm.fix.PolicyChange;
import dev.secperm.fix.Repair;
import dev.secperm.manifest.Resource;
import dev.secperm.report.Report;
import dev.secperm.source.Source;
import java.util.List;

/**
 * The fixes that were found, and those of them that are to be made. Both lists start with one repair for each subject.
 *
 * @param before the report on the input, without its ignored findings
 */
public record FixPlan(Report before, List<Repair> proposed, List<Repair> chosen, List<Note> notes) {
    /** What the user is told. */
    public sealed interface Note {
        record Made(Fix fix) implements Note {}

        /** An unsafe fix that was not asked for. */
        record LeftOut(Fix fix) implements Note {}

        record Unfixed(Resource object, Finding finding) implements Note {}

        /** A fix that the object's source cannot take. */
        record Unplaced(Fix fix, Source.Detour detour) implements Note {}

        record ForPolicyOwner(PolicyChange change) implements Note {}

        /** The template needs no fix, but a pod of an older one still fails. */
        record OutdatedPod(Resource workload, Resource pod) implements Note {}
    }
}
