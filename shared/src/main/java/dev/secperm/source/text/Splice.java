package dev.secperm.source.text;

import java.util.Comparator;
import java.util.List;

/** Replaces a stretch of text. */
record Splice(int start, int end, String text) {
    static Splice insert(int at, String text) {
        return new Splice(at, at, text);
    }

    /** Of two insertions at one place, the one that was found first stands first. */
    static String apply(String text, List<Splice> splices) {
        StringBuilder result = new StringBuilder();
        int from = 0;
        for (Splice splice :
                splices.stream().sorted(Comparator.comparingInt(Splice::start)).toList()) {
            if (splice.start >= from) {
                result.append(text, from, splice.start).append(splice.text);
                from = splice.end;
            }
        }
        return result.append(text, from, text.length()).toString();
    }
}
