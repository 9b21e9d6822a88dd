package dev.secperm.evidence;

import java.util.List;
import java.util.regex.Pattern;

/** Writes the commands that reports suggest, so that a name pasted into a shell stays one word of text. */
public final class ShellWords {
    private static final Pattern PLAIN = Pattern.compile("[A-Za-z0-9_@%+=:,./-]+");

    private ShellWords() {}

    public static String quote(String word) {
        return PLAIN.matcher(word).matches() ? word : "'" + word.replace("'", "'\\''") + "'";
    }

    public static String line(List<String> words) {
        return String.join(" ", Lists.map(words, ShellWords::quote));
    }
}
