package dev.secperm.crash;

import dev.secperm.evidence.Lists;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Undoes what loggers, terminals and editors do to a message. */
final class LogText {
    private static final Pattern COLOUR =
            Pattern.compile("(?:\u001b|\\\\{1,4}(?:u001[bB]|x1[bB]|033|e)|\\^\\[)\\[[0-9;?]{0,30}[A-Za-z]");
    private static final Pattern ESCAPE = Pattern.compile("(?<!\\\\)\\\\++(?:u00([2-7][0-9a-fA-F])|([\"'/nt]))");

    private static final Pattern MARGIN = Pattern.compile("^[\\s>\u2502]++");

    private LogText() {}

    static String plain(String text) {
        String unescaped = ESCAPE.matcher(COLOUR.matcher(text).replaceAll(""))
                .replaceAll(escape -> Matcher.quoteReplacement(
                        escape.group(1) != null
                                ? Character.toString(Integer.parseInt(escape.group(1), 16))
                                : escape.group(2).replace('n', '\n').replace('t', ' ')));
        return unescaped
                .replace('\u2018', '\'')
                .replace('\u2019', '\'')
                .replace('\u201c', '"')
                .replace('\u201d', '"')
                .replace('\u00a0', ' ')
                .replace("&quot;", "\"")
                .replace("&#34;", "\"");
    }

    /** The text as one line. A terminal wraps in the middle of a word, and anything else at a space, so there are two readings. */
    static List<String> unwrapped(String plain) {
        List<String> lines = plain.lines().toList();
        return List.of(
                String.join(
                        " ",
                        Lists.map(
                                lines,
                                line -> MARGIN.matcher(line).replaceFirst("").stripTrailing())),
                String.join("", lines));
    }
}
