package dev.secperm.plugin.output;

import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Condition;
import dev.secperm.evidence.Lists;
import dev.secperm.files.access.Stat;
import dev.secperm.finding.Finding;
import dev.secperm.finding.Severity;
import dev.secperm.manifest.Field;
import dev.secperm.manifest.Position;
import dev.secperm.manifest.Provenance;
import java.util.List;
import java.util.StringJoiner;

/** One finding: the verdict, the chain of causes, then the cure. */
record FindingText(Page page) {
    private static final int CAUSE_INDENT = 5;
    private static final int HELP_INDENT = 8;
    private static final int WIDEST_ALIGNED_CAUSE = 56;

    void print(Finding finding) {
        page.gap()
                .text(ink(finding.severity()), finding.label())
                .text(Page.Ink.STRONG, ": ")
                .flow(Page.Ink.STRONG, finding.headline(), 2)
                .end();
        if (!finding.conditions().isEmpty()) {
            page.padTo(2)
                    .flow(Page.Ink.PLAIN, "if " + Condition.text(finding.conditions()), CAUSE_INDENT)
                    .end();
        }
        String path = finding.place().path();
        Stat stat = finding.place().stat();
        if (path != null && stat != null) {
            page.padTo(2).text(path + "   " + MountText.describe(stat));
            if (!finding.demand().isEmpty()) {
                (page.fits("    " + finding.demand()) ? page : page.end()).text("    " + finding.demand());
            }
            page.end();
        }
        page.gap();
        chain(finding.because());
        page.gap().text(Page.Ink.GOOD, "  help: ");
        for (String line : finding.help().split("\n", -1)) {
            page.padTo(HELP_INDENT).flow(Page.Ink.PLAIN, line, HELP_INDENT).end();
        }
        page.gap();
    }

    void chain(List<Cause> causes) {
        List<String> notes = Lists.map(causes, FindingText::note);
        int widest = 0;
        for (int i = 0; i < causes.size(); i++) {
            int length = causes.get(i).text().length();
            widest = notes.get(i).isEmpty() || length > WIDEST_ALIGNED_CAUSE ? widest : Math.max(widest, length);
        }
        int column = CAUSE_INDENT + 3 + widest;
        for (int i = 0; i < causes.size(); i++) {
            page.text((i < 9 ? "  " : " ") + (i + 1) + ". ")
                    .flow(Page.Ink.PLAIN, causes.get(i).text(), CAUSE_INDENT);
            String note = notes.get(i);
            if (!note.isEmpty()) {
                (page.fitsFrom(column, note) ? page.tab(column) : page.end().padTo(CAUSE_INDENT + 2))
                        .flow(Page.Ink.FAINT, note, CAUSE_INDENT + 2);
            }
            page.end();
        }
    }

    /** Where the cause was read, and its grade if that is weak. */
    private static String note(Cause cause) {
        StringJoiner note = new StringJoiner("  ");
        if (!cause.evidence().certain()) {
            note.add("(" + cause.evidence().label() + ")");
        }
        Position at = Provenance.positionOf(cause.source());
        if (at != null) {
            note.add(at.file() + ":" + at.line() + (at.template() == null ? "" : " (" + at.template() + ")"));
        }
        Field<?> field = cause.field();
        if (field != null) {
            note.add(field.quote());
        }
        return note.toString();
    }

    static Page.Ink ink(Severity severity) {
        return switch (severity) {
            case ERROR -> Page.Ink.ERROR;
            case WARNING -> Page.Ink.WARNING;
            case INFO -> Page.Ink.NOTE;
        };
    }
}
