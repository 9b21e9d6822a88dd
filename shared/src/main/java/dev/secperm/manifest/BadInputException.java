package dev.secperm.manifest;

import org.jspecify.annotations.Nullable;

/** Input that kubectl or the API server would refuse. The message never quotes a value, which could be secret. */
public final class BadInputException extends RuntimeException {
    private final @Nullable Provenance at;

    public BadInputException(@Nullable Provenance at, String message) {
        super(message, null, false, false);
        this.at = at;
    }

    public InputError error() {
        return new InputError(Provenance.positionOf(at), String.valueOf(getMessage()));
    }
}
