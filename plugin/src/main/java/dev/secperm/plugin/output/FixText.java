package dev.secperm.plugin.output;

import dev.secperm.finding.Finding;
import dev.secperm.finding.admission.AdmissionFindings;
import dev.secperm.finding.bindings.RequestFindings;
import dev.secperm.fix.ApplyFix;
import dev.secperm.fix.Fix;
import dev.secperm.fix.MergePatch;
import dev.secperm.fix.PolicyChange;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Resource;
import dev.secperm.manifest.YamlWriter;
import dev.secperm.source.Source;
import dev.secperm.usecase.FixPlan;
import java.util.List;
import java.util.stream.Collectors;

/** Fixes for people: the finding, the change, its costs, and its diff. */
public record FixText(Page page) {
    public void note(FixPlan.Note note) {
        if (note instanceof FixPlan.Note.Made made) {
            fix(made.fix(), "");
        } else if (note instanceof FixPlan.Note.LeftOut left) {
            fix(left.fix(), ", left out without --unsafe");
        } else if (note instanceof FixPlan.Note.Unfixed unfixed) {
            unfixed(unfixed.object(), unfixed.finding());
        } else if (note instanceof FixPlan.Note.Unplaced unplaced) {
            unplaced(unplaced.fix(), unplaced.detour());
        } else if (note instanceof FixPlan.Note.ForPolicyOwner owner) {
            policy(owner.change());
        }
    }

    public void fix(Fix fix, String status) {
        heading(fix.about(), fix.finding());
        line(fix.safe() ? Page.Ink.GOOD : Page.Ink.WARNING, (fix.safe() ? "fix" : "unsafe fix") + status, fix.title());
        fix.costs().forEach(cost -> line(Page.Ink.FAINT, "cost", cost));
    }

    public void way(ApplyFix fix) {
        line(
                fix.safe() ? Page.Ink.GOOD : Page.Ink.WARNING,
                fix.safe() ? "fix" : "unsafe fix",
                fix.title() + (fix.way() == ApplyFix.Way.NARROW ? " (--narrow)" : ""));
        fix.costs().forEach(cost -> line(Page.Ink.FAINT, "cost", cost));
    }

    private void unfixed(Resource object, Finding finding) {
        heading(object, finding);
        AdmissionFindings.serverMessages(finding).forEach(message -> line(Page.Ink.FAINT, "seen", message));
        line(
                Page.Ink.NOTE,
                "no fix",
                finding.ownHelp().replace(".\nor ", "; or ").replace('\n', ' '));
    }

    private void unplaced(Fix fix, Source.Detour detour) {
        fix(fix, ", not made");
        boolean hidden = detour.withPatch() && MergePatch.discloses(fix.before(), fix.after());
        line(
                Page.Ink.NOTE,
                "instead",
                detour.advice() + (hidden ? ", which is not shown since it may hold a credential" : ""));
        if (detour.withPatch() && !hidden) {
            YamlWriter.block(MergePatch.of(fix.before(), fix.after()))
                    .lines()
                    .forEach(line -> page.padTo(4).text(line).end());
        }
    }

    private void policy(PolicyChange change) {
        ObjectRef policy = change.policy().ref();
        line(
                Page.Ink.NOTE,
                "policy",
                "its owner can cure " + change.finding().type().id() + " in " + policy.display() + " instead: "
                        + change.differences().stream()
                                .map(difference -> "set " + difference.path().display(change.after()) + ": "
                                        + YamlWriter.flow(Nodes.of(difference.value())))
                                .collect(Collectors.joining(", ")));
    }

    public void diff(List<String> lines) {
        lines.stream()
                .flatMap(String::lines)
                .forEach(line -> page.text(
                                line.startsWith("+")
                                        ? Page.Ink.GOOD
                                        : line.startsWith("-")
                                                ? Page.Ink.ERROR
                                                : line.startsWith("@") ? Page.Ink.NOTE : Page.Ink.PLAIN,
                                line.replace('\t', ' '))
                        .end());
    }

    public void heading(Resource object, Finding finding) {
        // The headline of a refused request starts with the account's name.
        boolean named = finding.type() == RequestFindings.FORBIDDEN && object.kind() == Kind.SERVICE_ACCOUNT;
        page.gap()
                .text(FindingText.ink(finding.severity()), finding.label())
                .flow(Page.Ink.STRONG, ": " + (named ? "" : object.title() + ": ") + finding.message(), 2)
                .end();
    }

    private void line(Page.Ink ink, String label, String text) {
        page.padTo(2).text(ink, label + ": ").flow(Page.Ink.PLAIN, text, 4).end();
    }
}
