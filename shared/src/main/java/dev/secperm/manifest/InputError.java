package dev.secperm.manifest;

import org.jspecify.annotations.Nullable;

/** Why a part of the input could not be judged. Objects from a cluster have no position. */
public record InputError(@Nullable Position at, String message) {
    @Override
    public String toString() {
        return at == null ? message : at + ": " + message;
    }
}
