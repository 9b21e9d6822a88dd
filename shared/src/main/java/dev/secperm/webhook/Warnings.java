package dev.secperm.webhook;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Fits lines into what an API server passes on: 256 characters each, 4096 for a whole request, and no control character. */
final class Warnings {
    private static final int LONGEST = 256;
    /** Half, since both calls may warn. */
    private static final int BUDGET = 2000;

    private Warnings() {}

    /** The ending survives whatever is cut. */
    static String line(String text, String ending) {
        String tail = ending.length() < LONGEST / 2 ? ending : "";
        String head = plain("secperm: " + text);
        int room = LONGEST - tail.length();
        return (head.codePointCount(0, head.length()) > room
                        ? head.substring(0, head.offsetByCodePoints(0, room - 3)) + "..."
                        : head)
                + plain(tail);
    }

    static List<String> fit(Collection<String> lines) {
        List<String> kept = new ArrayList<>();
        int used = 0;
        for (String line : lines) {
            used += line.length();
            if (used > BUDGET - 40) {
                kept.add("secperm: and " + (lines.size() - kept.size()) + " more warnings");
                break;
            }
            kept.add(line);
        }
        return kept;
    }

    static String plain(String text) {
        char[] characters = text.toCharArray();
        for (int i = 0; i < characters.length; i++) {
            characters[i] = Character.isISOControl(characters[i]) ? ' ' : characters[i];
        }
        return new String(characters);
    }
}
