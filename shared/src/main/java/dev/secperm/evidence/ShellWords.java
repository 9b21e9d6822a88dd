package dev.secperm.evidence;

import java.util.List;

/** Writes the commands that reports suggest, so that a name pasted into a shell stays one word of text. */
public final class ShellWords {
    private static final String PLAIN_MARKS = "_@%+=:,./-";

    private ShellWords() {}

    public static String quote(String word) {
        boolean plain = !word.isEmpty();
        for (int i = 0; plain && i < word.length(); i++) {
            char c = word.charAt(i);
            plain = (c >= 'a' && c <= 'z')
                    || (c >= 'A' && c <= 'Z')
                    || (c >= '0' && c <= '9')
                    || PLAIN_MARKS.indexOf(c) >= 0;
        }
        return plain ? word : "'" + word.replace("'", "'\\''") + "'";
    }

    public static String line(List<String> words) {
        return String.join(" ", Lists.map(words, ShellWords::quote));
    }
}
