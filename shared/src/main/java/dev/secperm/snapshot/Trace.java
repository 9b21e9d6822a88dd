package dev.secperm.snapshot;

import dev.secperm.manifest.Kind;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What one piece of work asked of a snapshot and got no plain answer to. One thread fills it. */
public final class Trace {
    private final @Nullable Trace outer;
    private final Set<Query> missed = new LinkedHashSet<>();
    private final Set<Copies> ambiguous = new LinkedHashSet<>();
    private final Set<Kind> kinds = EnumSet.noneOf(Kind.class);
    private boolean dependsOnOrigin;

    Trace(@Nullable Trace outer) {
        this.outer = outer;
    }

    /** The queries that a cluster has yet to answer. */
    public Set<Query> missed() {
        return Collections.unmodifiableSet(missed);
    }

    /** The references that several different objects were equally near to. */
    public Set<Copies> ambiguous() {
        return Collections.unmodifiableSet(ambiguous);
    }

    Set<Kind> kinds() {
        return kinds;
    }

    boolean dependsOnOrigin() {
        return dependsOnOrigin;
    }

    void read(Kind kind) {
        for (Trace trace = this; trace != null; trace = trace.outer) {
            trace.kinds.add(kind);
        }
    }

    void miss(Query query) {
        for (Trace trace = this; trace != null; trace = trace.outer) {
            trace.missed.add(query);
        }
    }

    void chose(Copies nearest) {
        for (Trace trace = this; trace != null; trace = trace.outer) {
            trace.dependsOnOrigin = true;
            if (nearest.all().size() > 1) {
                trace.ambiguous.add(nearest);
            }
        }
    }

    /** Counts the work of another trace as done here too. */
    void repeat(Trace other) {
        for (Trace trace = this; trace != null; trace = trace.outer) {
            trace.kinds.addAll(other.kinds);
            trace.missed.addAll(other.missed);
            trace.ambiguous.addAll(other.ambiguous);
            trace.dependsOnOrigin |= other.dependsOnOrigin;
        }
    }
}
