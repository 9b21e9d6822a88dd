package dev.secperm.manifest;

import java.util.Iterator;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The {@code # Source:} comments in which Helm names the template of each document. */
final class HelmSources {
    private static final String PREFIX = "# Source: ";

    private HelmSources() {}

    /** Lines count from 0. */
    static NavigableMap<Integer, String> byLine(String text) {
        NavigableMap<Integer, String> templates = new TreeMap<>();
        Iterator<String> lines = (text.contains(PREFIX) ? text : "").lines().iterator();
        for (int number = 0; lines.hasNext(); number++) {
            String line = lines.next();
            if (line.startsWith(PREFIX)) {
                templates.put(number, line.substring(PREFIX.length()).strip());
            }
        }
        return templates;
    }
}
