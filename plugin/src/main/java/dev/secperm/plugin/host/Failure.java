package dev.secperm.plugin.host;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Locale;
import java.util.Objects;

/** Ends a command with one line for the user. */
public final class Failure extends RuntimeException {
    private final ExitCode code;

    private Failure(ExitCode code, String message) {
        super(message, null, false, false);
        this.code = code;
    }

    public static Failure usage(String message) {
        return new Failure(ExitCode.BAD_INPUT, message);
    }

    public static Failure cluster(String message) {
        return new Failure(ExitCode.NO_ANSWER, message);
    }

    public static Failure interrupted() {
        return new Failure(ExitCode.INTERRUPTED, "interrupted; nothing was changed");
    }

    static Failure closedPipe() {
        return new Failure(ExitCode.CLOSED_PIPE, "the reader has gone");
    }

    public ExitCode code() {
        return code;
    }

    /** Why a file could not be read or written. Java's own message is often only the file's name. */
    public static String reason(IOException e) {
        if (e instanceof NoSuchFileException) {
            return "no such file or folder";
        } else if (e instanceof AccessDeniedException) {
            return "permission denied";
        }
        String reason = e instanceof FileSystemException failed ? failed.getReason() : e.getMessage();
        return Objects.requireNonNullElse(reason, "input/output error").toLowerCase(Locale.ROOT);
    }
}
