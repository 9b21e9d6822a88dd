package dev.secperm.webhook;

import dev.secperm.finding.Finding;

/** A finding, as the webhook tells of it. */
public record Noticed(String id, String severity, String line) {

    static Noticed of(Finding finding) {
        return new Noticed(finding.type().id(), finding.severity().label(), finding.line());
    }

    /** One line, short enough for a warning or an Event. */
    public String text(String ending) {
        return Warnings.line(line + " [" + id + "]", ending);
    }
}
