package dev.secperm.files.commands;

import dev.secperm.evidence.Judgement;
import dev.secperm.files.mounts.FileEntry;

/** A {@code chmod}, {@code chown} or {@code chgrp} that the process has no right to, with the file as it is just then. */
public record FailedChange(Invocation command, FileEntry file, Judgement right) {}
