package dev.secperm.files.mounts;

/** Files of one mount that have the same mode and owner, and so get the same verdict. */
public record FileGroup(FileEntry first, int count) {}
