package dev.secperm.manifest;

import org.jspecify.annotations.Nullable;

/** Bounds on one input, each far above what an API server accepts for an object. */
public final class Limits {
    public static final int MAX_BYTES = 128 << 20;
    static final int MAX_DEPTH = 200;
    static final long MAX_ALIASED_VALUES = 2_000_000;

    private Limits() {}

    public static void checkDepth(int depth, @Nullable Provenance at) {
        if (depth > MAX_DEPTH) {
            throw new BadInputException(at, "values are nested more than " + MAX_DEPTH + " deep");
        }
    }
}
