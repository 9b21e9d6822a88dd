package dev.secperm.source.text;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Where a value stands in a text.
 *
 * @param end just past its last character; for a block collection, that of its last value
 * @param parts a list's items, or a mapping's keys and values in turn
 * @param key a scalar's text, where it is a key
 */
record Span(Shape shape, boolean flow, int start, int end, List<Span> parts, String key) {
    enum Shape {
        SCALAR,
        ALIAS,
        MAPPING,
        LIST
    }

    int entries() {
        return shape == Shape.MAPPING ? parts.size() / 2 : parts.size();
    }

    Span first(int entry) {
        return parts.get(shape == Shape.MAPPING ? 2 * entry : entry);
    }

    Span value(int entry) {
        return parts.get(shape == Shape.MAPPING ? 2 * entry + 1 : entry);
    }

    /** The last entry with this key, which is the one that counts; -1 if there is none. */
    int indexOf(String name) {
        int index = entries() - 1;
        while (index >= 0 && !first(index).key.equals(name)) {
            index--;
        }
        return index;
    }

    long repeatedKeys() {
        long keys = shape == Shape.MAPPING
                ? IntStream.range(0, entries())
                        .mapToObj(i -> first(i).key)
                        .distinct()
                        .count()
                : entries();
        return entries() - keys + parts.stream().mapToLong(Span::repeatedKeys).sum();
    }

    Stream<Span> leaves() {
        return parts.isEmpty() ? Stream.of(this) : parts.stream().flatMap(Span::leaves);
    }
}
