package dev.secperm.files.commands;

import dev.secperm.evidence.Judgement;
import dev.secperm.files.mounts.FileEntry;
import org.jspecify.annotations.Nullable;

/** A command that cannot do what it is there for. Its file is as the command finds it. */
public sealed interface FailedCommand {
    /** A {@code chmod}, {@code chown} or {@code chgrp} that the process has no right to, or that the storage server refuses. */
    record FailedChange(Invocation command, FileEntry file, Judgement right, boolean byServer)
            implements FailedCommand {}

    /** The image's entrypoint gives a directory to the user that it will become, and may not. */
    record FailedHandOver(long uid, FileEntry file, Judgement right, boolean byServer) implements FailedCommand {}

    /** A {@code cp} that takes the kubelet's link, and leaves behind what the link leads to. */
    record CopiedLink(Invocation command, FileEntry file) implements FailedCommand {}

    /** A switch to another user by a process that is not root, or lacks the capabilities. The uid is null if it is not known. */
    record FailedSwitch(Invocation command, @Nullable Long uid) implements FailedCommand {}

    /** A program, or a script's interpreter, that the image does not have. */
    record NotFound(Invocation command, String program) implements FailedCommand {}

    /** A script exits because of what a test found: a file or, if that is null, its own uid. */
    record Refusal(
            Invocation command, Invocation test, @Nullable FileEntry file) implements FailedCommand {}
}
