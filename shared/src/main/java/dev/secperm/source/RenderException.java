package dev.secperm.source;

/** Says in one line why a source cannot be rendered. */
public final class RenderException extends RuntimeException {
    public RenderException(String reason) {
        super(reason, null, false, false);
    }

    public String reason() {
        return String.valueOf(getMessage());
    }
}
