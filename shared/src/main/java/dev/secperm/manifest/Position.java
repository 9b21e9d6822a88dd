package dev.secperm.manifest;

/** A place in an input file. Lines and columns count from 1. */
public record Position(String file, int line, int column) implements Provenance {
    @Override
    public Position position() {
        return this;
    }

    @Override
    public String toString() {
        return file + ":" + line + ":" + column;
    }
}
