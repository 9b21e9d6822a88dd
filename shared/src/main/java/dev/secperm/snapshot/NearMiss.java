package dev.secperm.snapshot;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Finds the name that a mistyped one was meant to be. */
public final class NearMiss {
    private static final int SHORTEST_NAME = 4;

    private NearMiss() {}

    /** The only candidate that differs in case and punctuation alone, or by one slip of the finger; else null. */
    public static @Nullable String among(Collection<String> candidates, String typed) {
        if (candidates.isEmpty()) {
            return null;
        }
        String folded = fold(typed);
        List<String> near = candidates.stream()
                .filter(name -> !name.equals(typed) && (fold(name).equals(folded) || oneSlipApart(name, typed)))
                .limit(2)
                .toList();
        return near.size() == 1 ? near.get(0) : null;
    }

    private static String fold(String name) {
        return name.toLowerCase(Locale.ROOT).replace("-", "").replace("_", "").replace(".", "");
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
        String x = a.substring(start, endA);
        String y = b.substring(start, endB);
        boolean swapped =
                x.length() == 2 && new StringBuilder(x).reverse().toString().equals(y);
        return (swapped || (x.length() <= 1 && y.length() <= 1))
                && (x + y).chars().noneMatch(Character::isDigit);
    }
}
