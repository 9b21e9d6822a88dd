package dev.secperm.manifest;

import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A few fields in two arrays. Most mappings are this small, and a hash map would triple the memory of a large input. */
final class FieldMap extends AbstractMap<String, Node> {
    private static final int MOST_FIELDS = 16;

    private final String[] names;
    private final Node[] values;

    private FieldMap(String[] names, Node[] values) {
        this.names = names;
        this.values = values;
    }

    /** Collects the fields of one mapping. Of two with one name the later counts. */
    static final class Builder {
        private String[] names = new String[4];
        private Node[] values = new Node[4];
        private int size;
        private @Nullable Map<String, Node> large;

        void put(String name, Node value) {
            if (size == MOST_FIELDS) {
                large = large == null ? new LinkedHashMap<>(new FieldMap(names, values)) : large;
                large.put(name, value);
                return;
            }
            int at = 0;
            while (at < size && !names[at].equals(name)) {
                at++;
            }
            if (at == names.length) {
                names = Arrays.copyOf(names, MOST_FIELDS);
                values = Arrays.copyOf(values, MOST_FIELDS);
            }
            names[at] = name;
            values[at] = value;
            size = Math.max(size, at + 1);
        }

        Map<String, Node> build() {
            return large != null ? large : new FieldMap(Arrays.copyOf(names, size), Arrays.copyOf(values, size));
        }
    }

    Map<String, Node> with(String name, Node value) {
        Builder copy = new Builder();
        copy.names = Arrays.copyOf(names, MOST_FIELDS);
        copy.values = Arrays.copyOf(values, MOST_FIELDS);
        copy.size = names.length;
        copy.put(name, value);
        return copy.build();
    }

    @Override
    public int size() {
        return names.length;
    }

    @Override
    public boolean containsKey(Object name) {
        return get(name) != null;
    }

    @Override
    public @Nullable Node get(Object name) {
        int hash = name.hashCode();
        for (int i = 0; i < names.length; i++) {
            if (names[i].hashCode() == hash && names[i].equals(name)) {
                return values[i];
            }
        }
        return null;
    }

    @Override
    public void forEach(BiConsumer<? super String, ? super Node> action) {
        for (int i = 0; i < names.length; i++) {
            action.accept(names[i], values[i]);
        }
    }

    @Override
    public Set<Entry<String, Node>> entrySet() {
        return new AbstractSet<>() {
            @Override
            public int size() {
                return names.length;
            }

            @Override
            public Iterator<Entry<String, Node>> iterator() {
                return new Iterator<>() {
                    private int next;

                    @Override
                    public boolean hasNext() {
                        return next < names.length;
                    }

                    @Override
                    public Entry<String, Node> next() {
                        if (!hasNext()) {
                            throw new NoSuchElementException();
                        }
                        return Map.entry(names[next], values[next++]);
                    }
                };
            }
        };
    }
}
