package dev.secperm.manifest;

import org.jspecify.annotations.Nullable;

/** Input that kubectl or the API server would refuse. The message never quotes a value, which could be secret. */
public final class BadInputException extends RuntimeException {
    private final @Nullable Position at;

    public BadInputException(@Nullable Position at, String message) {
        super(message, null, false, false);
        this.at = at;
    }

    public InputError error() {
        return new InputError(at, String.valueOf(getMessage()));
    }
}
