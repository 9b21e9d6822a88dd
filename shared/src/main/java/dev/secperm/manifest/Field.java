package dev.secperm.manifest;

import org.jspecify.annotations.Nullable;

/** A value together with where and how it was written, so that an explanation can cite it. */
public record Field<T>(
        String name, T value, String spelling, @Nullable Provenance at) {
    /** The field as the user wrote it, such as {@code defaultMode: 256}. */
    public String quote() {
        return name + ": " + spelling;
    }
}
