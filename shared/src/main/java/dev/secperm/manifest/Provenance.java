package dev.secperm.manifest;

import org.jspecify.annotations.Nullable;

/** Where a value comes from: a place in a file, or a policy that put it there. */
public interface Provenance {
    /** The place in the input that is behind the value, if there is one. */
    @Nullable
    Position position();

    static @Nullable Position positionOf(@Nullable Provenance provenance) {
        return provenance == null ? null : provenance.position();
    }
}
