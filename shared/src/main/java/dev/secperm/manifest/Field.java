package dev.secperm.manifest;

import org.jspecify.annotations.Nullable;

/** A value together with where and how it was written, so that an explanation can cite it. */
public record Field<T>(
        String name, T value, String spelling, @Nullable Provenance at) {
    /** The field as the user wrote it, such as {@code defaultMode: 256}. */
    public String quote() {
        return name + ": " + spelling;
    }

    /** False for a number that a placeholder hides. */
    public boolean known() {
        return !(value instanceof Long number && number == Placeholders.UNKNOWN_NUMBER && !spelling.startsWith("-"));
    }

    /** For sentences: the value, or the placeholder that hides it. */
    public String display() {
        return known() ? String.valueOf(value) : spelling;
    }
}
