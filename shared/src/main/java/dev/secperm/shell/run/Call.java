package dev.secperm.shell.run;

import java.util.List;
import java.util.function.Supplier;

/**
 * A script's call of another program. A test of a file comes as a call of {@code test}. Words may have unknown parts.
 *
 * @param outputs the files that its output goes to
 * @param environment gives the exported variables; it is valid only during the call
 * @param conditional whether something unknown decided the way here
 * @param tested whether the script looks at its status, and so may do without its success
 * @param script the name of the script that it stands in
 */
public record Call(
        List<String> words,
        List<String> outputs,
        Supplier<Variables> environment,
        String directory,
        boolean conditional,
        boolean tested,
        String script,
        int line) {}
