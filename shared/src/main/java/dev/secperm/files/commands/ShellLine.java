package dev.secperm.files.commands;

import dev.secperm.image.Shebang;
import dev.secperm.workload.UnixPaths;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The command line of a shell.
 *
 * @param inline whether the first operand is the script itself, and not its file
 */
record ShellLine(boolean bash, boolean exitsOnError, boolean inline, List<String> operands) {
    /** Null for any other command. */
    static @Nullable ShellLine of(List<String> words) {
        String name = words.isEmpty() ? "" : UnixPaths.name(words.get(0));
        if (!Shebang.SHELLS.contains(name)) {
            return null;
        }
        StringBuilder letters = new StringBuilder();
        int at = 1;
        while (at < words.size() && words.get(at).matches("--[a-z-]*|[-+][a-zA-Z]*")) {
            String word = words.get(at++);
            letters.append(word.matches("-[a-zA-Z]+") ? word : "");
            if (word.matches("[-+][a-zA-Z]*[oO]") && at < words.size()) {
                letters.append(words.get(at++).equals("errexit") ? "e" : "");
            }
        }
        return new ShellLine(
                name.equals("bash"),
                letters.indexOf("e") >= 0,
                letters.indexOf("c") >= 0,
                words.subList(at, words.size()));
    }
}
