package dev.secperm.snapshot;

import java.util.Set;

/** Answers what a snapshot misses. This is the engine's only way to a cluster. */
public interface Fetcher {
    /** For a snapshot that no cluster backs, and that so misses nothing. */
    Fetcher NONE = (known, missed) -> known;

    /** The snapshot with an answer to each of the queries. */
    Snapshot fetch(Snapshot known, Set<Query> missed);
}
