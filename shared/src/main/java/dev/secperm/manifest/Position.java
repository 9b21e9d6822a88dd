package dev.secperm.manifest;

import org.jspecify.annotations.Nullable;

/**
 * A place in an input file. Lines and columns count from 1.
 *
 * @param template the one that Helm says the document came from
 * @param origin for a place in rendered text, where a person wrote the value
 */
public record Position(
        String file,
        int line,
        int column,
        @Nullable String template,
        @Nullable Position origin) implements Provenance {
    public Position(String file, int line, int column) {
        this(file, line, column, null, null);
    }

    public Position from(@Nullable Position written) {
        return new Position(
                file,
                line,
                column,
                template,
                written == null ? null : new Position(written.file, written.line, written.column, template, null));
    }

    /** Whether the file's name is only a label, such as {@code <stdin>}. */
    public boolean inNoFile() {
        return file.startsWith("<");
    }

    @Override
    public Position position() {
        return origin == null ? this : origin;
    }

    @Override
    public String toString() {
        return file + ":" + line + ":" + column;
    }
}
