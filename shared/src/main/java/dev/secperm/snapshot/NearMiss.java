package dev.secperm.snapshot;

import dev.secperm.manifest.Placeholders;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the name that a mistyped one was meant to be. */
public final class NearMiss {
    private static final int SHORTEST_NAME = 4;

    private NearMiss() {}

    /** The only candidate that differs in case and punctuation alone, or by one slip of the finger; else null. */
    public static @Nullable String among(Collection<String> candidates, String typed) {
        if (candidates.isEmpty() || Placeholders.in(typed)) {
            return null;
        }

        List<String> near = candidates.stream()
                .filter(name -> !name.equals(typed) && (sameLetters(name, typed) || oneSlipApart(name, typed)))
                .limit(2)
                .toList();
        return near.size() == 1 ? near.get(0) : null;
    }

    private static boolean sameLetters(String a, String b) {
        int i = nextLetter(a, 0);
        int j = nextLetter(b, 0);
        while (i < a.length()
                && j < b.length()
                && Character.toLowerCase(a.charAt(i)) == Character.toLowerCase(b.charAt(j))) {
            i = nextLetter(a, i + 1);
            j = nextLetter(b, j + 1);
        }
        return i == a.length() && j == b.length();
    }

    private static int nextLetter(String name, int from) {
        int at = from;
        while (at < name.length() && "-_.".indexOf(name.charAt(at)) >= 0) {
            at++;
        }
        return at;
    }

    /** A letter added, left out, changed or swapped with the next. Names that differ in a digit are siblings. */
    private static boolean oneSlipApart(String a, String b) {
        if (Math.min(a.length(), b.length()) < SHORTEST_NAME || Math.abs(a.length() - b.length()) > 1) {
            return false;
        }
        int start = 0;
        while (start < a.length() && start < b.length() && a.charAt(start) == b.charAt(start)) {
            start++;
        }
        int endA = a.length();
        int endB = b.length();
        while (endA > start && endB > start && a.charAt(endA - 1) == b.charAt(endB - 1)) {
            endA--;
            endB--;
        }
        if (endA - start > 2 || endB - start > 2) {
            return false;
        }
        String x = a.substring(start, endA);
        String y = b.substring(start, endB);
        boolean swapped =
                x.length() == 2 && new StringBuilder(x).reverse().toString().equals(y);
        return (swapped || (x.length() <= 1 && y.length() <= 1))
                && (x + y).chars().noneMatch(Character::isDigit);
    }
}
