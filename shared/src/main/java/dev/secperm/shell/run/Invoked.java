package dev.secperm.shell.run;

import java.util.List;

/**
 * How a shell is started.
 *
 * @param name its {@code $0}, which also names the script in calls
 * @param bash whether it is known to be Bash
 * @param uid its user's id, which may be unknown
 */
public record Invoked(
        String name,
        String script,
        List<String> arguments,
        Variables variables,
        String directory,
        boolean exitsOnError,
        boolean bash,
        String uid,
        boolean conditional) {}
