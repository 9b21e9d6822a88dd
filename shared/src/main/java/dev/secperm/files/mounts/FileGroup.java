package dev.secperm.files.mounts;

/** Files of one mount that have the same mode and owner, and so fare alike. */
public record FileGroup(FileEntry first, int count) {}
