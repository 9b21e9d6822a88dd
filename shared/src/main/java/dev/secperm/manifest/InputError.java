package dev.secperm.manifest;

import org.jspecify.annotations.Nullable;

/** Why a part of the input could not be judged. Objects from a cluster have no position. */
public record InputError(@Nullable Position at, String message) {
    /** Without a position, the error names its object instead. */
    public InputError about(ObjectRef object) {
        return at == null ? new InputError(null, object.display() + ": " + message) : this;
    }

    @Override
    public String toString() {
        return at == null ? message : at + ": " + message;
    }
}
