package dev.secperm.manifest;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** Reads a long stream in parts side by side. A line of {@code ---} ends a document wherever it stands, so it is safe to cut there. */
final class YamlStream {
    private static final int PART_SIZE = 128 << 10;

    private record Part(int start, int end, int linesBefore) {}

    private YamlStream() {}

    static Documents read(String file, String text) {
        AtomicLong aliasedValues = new AtomicLong();
        List<Part> parts = parts(text);
        List<Node> nodes = new ArrayList<>();
        for (Documents documents : (parts.size() > 1 ? parts.parallelStream() : parts.stream())
                .map(part -> Documents.collect(sink -> YamlReader.read(
                        file, text.substring(part.start, part.end), part.linesBefore, aliasedValues, sink)))
                .toList()) {
            nodes.addAll(documents.nodes());
            if (documents.error() != null) {
                return new Documents(nodes, documents.error());
            }
        }
        return new Documents(nodes, null);
    }

    private static List<Part> parts(String text) {
        // A directive belongs to the document after it.
        boolean whole = text.length() < PART_SIZE || text.contains("\n%");
        List<Part> parts = new ArrayList<>();
        int lines = 0;
        int start = 0;
        while (start < text.length()) {
            int marker = whole ? -1 : text.indexOf("\n---\n", start + PART_SIZE);
            int end = marker < 0 ? text.length() : marker + 1;
            parts.add(new Part(start, end, lines));
            lines += marker < 0 ? 0 : lineBreaks(text.substring(start, end));
            start = end;
        }
        return parts;
    }

    private static int lineBreaks(String text) {
        int count = 0;
        for (int at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) {
            count++;
        }
        for (int at = text.indexOf('\r'); at >= 0; at = text.indexOf('\r', at + 1)) {
            count += text.startsWith("\n", at + 1) ? 0 : 1;
        }
        return count;
    }
}
