package dev.secperm.evidence;

import java.util.Locale;

/** How a fact is known, from strongest to weakest. */
public enum Evidence {
    /** Read from the input, the cluster or the container. */
    OBSERVED,
    /** Computed from known rules. */
    DERIVED,
    /** The usual case. */
    ASSUMED,
    /** Fits, but is not proved. */
    SUSPECTED;

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    public Evidence weakest(Evidence other) {
        return compareTo(other) >= 0 ? this : other;
    }

    public boolean certain() {
        return compareTo(DERIVED) <= 0;
    }
}
