package dev.secperm.admission.cel;

import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Position;
import dev.secperm.manifest.Provenance;
import org.jspecify.annotations.Nullable;

/** An expression needs something that secperm does not have, so its policy is not evaluated. */
public final class Undecidable extends RuntimeException {
    /** Marks a value that no expression may rest on. */
    record Hidden(String reason) implements Provenance {
        @Override
        public @Nullable Position position() {
            return null;
        }
    }

    public Undecidable(String reason) {
        super(reason, null, false, false);
    }

    /** A value that raises this when an expression reads it. */
    public static Node hiding(Node value, String reason) {
        return Nodes.placed(value, new Hidden(reason));
    }

    public String reason() {
        return String.valueOf(getMessage());
    }
}
