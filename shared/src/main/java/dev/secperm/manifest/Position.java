package dev.secperm.manifest;

import org.jspecify.annotations.Nullable;

/** A place in an input file. Lines and columns count from 1. The template is the one that Helm says the document came from. */
public record Position(
        String file, int line, int column, @Nullable String template) implements Provenance {
    public Position(String file, int line, int column) {
        this(file, line, column, null);
    }

    @Override
    public Position position() {
        return this;
    }

    @Override
    public String toString() {
        return file + ":" + line + ":" + column;
    }
}
