package dev.secperm.shell.run;

import dev.secperm.evidence.Truth;
import dev.secperm.knowledge.Glob;

/** Texts of which some parts are unknown. Such a part may stand for any text, also for none. */
public final class Texts {
    /** A character of Unicode's private area, which no script holds. */
    public static final String UNKNOWN = "\ue000";

    /** Longer values become unknown, so that variables which double each other cannot grow without bound. */
    private static final int LONGEST = 16_384;

    private static final int LONGEST_TO_SEARCH = 300;

    private Texts() {}

    public static boolean known(String text) {
        return !text.contains(UNKNOWN);
    }

    static String capped(String text) {
        return text.length() > LONGEST ? UNKNOWN : text;
    }

    static Truth empty(String text) {
        return equal(text, "");
    }

    static Truth equal(String a, String b) {
        if (known(a) && known(b)) {
            return Truth.of(a.equals(b));
        }
        return known(a) ? couldBe(b, a) : known(b) ? couldBe(a, b) : Truth.UNKNOWN;
    }

    /** In the pattern, a backslash quotes the next character. */
    static Truth matches(String pattern, String text) {
        if (pattern.equals("*")) {
            return Truth.YES;
        } else if (!known(pattern) || text.length() > LONGEST_TO_SEARCH) {
            return Truth.UNKNOWN;
        } else if (known(text)) {
            return Truth.of(fits(pattern, text));
        }
        String start = text.substring(0, text.indexOf(UNKNOWN));
        String fixed = pattern.replaceFirst("(?s)[*?\\[\\\\].*", "");
        return !start.startsWith(fixed) && !fixed.startsWith(start)
                ? Truth.NO
                : pattern.equals(fixed + "*") && start.startsWith(fixed) ? Truth.YES : Truth.UNKNOWN;
    }

    static String quoted(String text) {
        return text.replaceAll("[*?\\[\\\\]", "\\\\$0");
    }

    /** As {@code ${text#pattern}}, with any of the operators {@code #}, {@code ##}, {@code %} and {@code %%}. */
    static String trim(String text, String operator, String pattern) {
        if (!known(text) || !known(pattern) || text.length() > LONGEST_TO_SEARCH) {
            return UNKNOWN;
        }
        boolean front = operator.startsWith("#");
        for (int step = 0; step <= text.length(); step++) {
            int length = operator.length() == 1 ? step : text.length() - step;
            int cut = front ? length : text.length() - length;
            if (fits(pattern, front ? text.substring(0, cut) : text.substring(cut))) {
                return front ? text.substring(cut) : text.substring(0, cut);
            }
        }
        return text;
    }

    private static Truth couldBe(String partial, String whole) {
        return Glob.matches(partial.replace(UNKNOWN, "*"), whole) ? Truth.UNKNOWN : Truth.NO;
    }

    private static boolean fits(String pattern, String text) {
        int afterStar = -1;
        int resumeAt = 0;
        int p = 0;
        for (int t = 0; t < text.length(); ) {
            boolean star = pattern.startsWith("*", p);
            int next = star || p == pattern.length() ? -1 : after(pattern, p, text.charAt(t));
            if (star) {
                afterStar = ++p;
                resumeAt = t;
            } else if (next >= 0) {
                p = next;
                t++;
            } else if (afterStar >= 0) {
                p = afterStar;
                t = ++resumeAt;
            } else {
                return false;
            }
        }
        return pattern.substring(p).chars().allMatch(c -> c == '*');
    }

    /** Where the pattern goes on if its element at this index takes the character; else -1. */
    private static int after(String pattern, int at, char c) {
        char first = pattern.charAt(at);
        int close = first == '[' ? pattern.indexOf(']', at + 2) : -1;
        if (close > 0) {
            return inSet(pattern.substring(at + 1, close), c) ? close + 1 : -1;
        } else if (first == '\\' && at + 1 < pattern.length()) {
            return pattern.charAt(at + 1) == c ? at + 2 : -1;
        }
        return first == '?' || first == c ? at + 1 : -1;
    }

    private static boolean inSet(String set, char c) {
        boolean negated = set.startsWith("!") || set.startsWith("^");
        for (int i = negated ? 1 : 0; i < set.length(); i++) {
            boolean range = i + 2 < set.length() && set.charAt(i + 1) == '-';
            if (range ? set.charAt(i) <= c && c <= set.charAt(i + 2) : set.charAt(i) == c) {
                return !negated;
            }
            i += range ? 2 : 0;
        }
        return negated;
    }
}
