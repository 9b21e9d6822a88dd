package dev.secperm.knowledge;

import java.util.List;

/** Matches the tables' patterns, in which {@code *} stands for any text, slashes included. */
public final class Glob {
    private Glob() {}

    public static boolean matches(String pattern, String text) {
        // Every file of every pod is tried on each pattern, and nearly all differ in their last letter.
        char last = pattern.isEmpty() ? '*' : pattern.charAt(pattern.length() - 1);
        if (last != '*' && (text.isEmpty() || text.charAt(text.length() - 1) != last)) {
            return false;
        }
        int star = pattern.indexOf('*');
        if (star < 0) {
            return pattern.equals(text);
        }
        if (!text.regionMatches(0, pattern, 0, star)) {
            return false;
        }
        int from = star;
        for (int next = pattern.indexOf('*', star + 1); next >= 0; next = pattern.indexOf('*', star + 1)) {
            from = text.indexOf(pattern.substring(star + 1, next), from);
            if (from < 0) {
                return false;
            }
            from += next - star - 1;
            star = next;
        }
        int tail = pattern.length() - star - 1;
        return text.length() - from >= tail && text.regionMatches(text.length() - tail, pattern, star + 1, tail);
    }

    public static boolean any(List<String> patterns, String text) {
        for (String pattern : patterns) {
            if (matches(pattern, text)) {
                return true;
            }
        }
        return false;
    }
}
