package dev.secperm.files.commands;

import dev.secperm.workload.UnixPaths;
import java.util.List;
import java.util.regex.Pattern;

/** The command line of {@code ssh}. */
final class SshLine {
    private static final Pattern OPTION_BEFORE_VALUE =
            Pattern.compile("-[46AaCfGgKkMNnqsTtVvXxYy]*[BbcDEeFIiJLlmOoPpQRSWw]");

    private SshLine() {}

    /** The command after ssh's destination runs elsewhere, so its flags and paths say nothing of this container. */
    static List<String> withoutRemotePart(List<String> words) {
        int operands = 0;
        for (int i = 1; i < words.size() && UnixPaths.name(words.get(0)).equals("ssh"); i++) {
            String word = words.get(i);
            // A word that is not known may be any number of options.
            boolean operand = !word.startsWith("-")
                    && !word.equals(Invocation.UNKNOWN)
                    && !OPTION_BEFORE_VALUE.matcher(words.get(i - 1)).matches();
            if (operand && ++operands == 2) {
                return words.subList(0, i);
            }
        }
        return words;
    }
}
