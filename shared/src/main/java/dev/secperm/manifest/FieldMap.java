package dev.secperm.manifest;

import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A few fields in one array. Most mappings are this small, and a hash map would triple the memory of a large input. */
final class FieldMap extends AbstractMap<String, Node> {
    private static final int MOST_SLOTS = 32;

    /** Names and values in turn. */
    private final Object[] slots;
    /** A bit for each name's hash. Most lookups are for a field that is not there, and end at this. */
    private final long hashes;

    private FieldMap(Object[] slots, long hashes) {
        this.slots = slots;
        this.hashes = hashes;
    }

    /** Collects the fields of one mapping. Of two with one name the later counts. */
    static final class Builder {
        private Object[] slots = new Object[8];
        private int used;
        private long hashes;
        private @Nullable Map<String, Node> large;

        void put(String name, Node value) {
            if (used == MOST_SLOTS) {
                large = large == null ? new LinkedHashMap<>(new FieldMap(slots, hashes)) : large;
                large.put(name, value);
                return;
            }
            int at = (hashes & bit(name)) == 0 ? used : find(name, slots, used);
            if (at == slots.length) {
                slots = copy(slots, used, MOST_SLOTS);
            }
            slots[at] = name;
            slots[at + 1] = value;
            used = Math.max(used, at + 2);
            hashes |= bit(name);
        }

        Map<String, Node> build() {
            return large != null ? large : new FieldMap(copy(slots, used, used), hashes);
        }
    }

    Map<String, Node> with(String name, Node value) {
        Builder copy = new Builder();
        copy.slots = copy(slots, slots.length, MOST_SLOTS);
        copy.used = slots.length;
        copy.hashes = hashes;
        copy.put(name, value);
        return copy.build();
    }

    private static long bit(String name) {
        return 1L << name.hashCode();
    }

    /** The slot of this name, or the first that is not used. */
    private static int find(String name, Object[] slots, int used) {
        int hash = name.hashCode();
        int at = 0;
        while (at < used && !(slots[at] instanceof String other && other.hashCode() == hash && other.equals(name))) {
            at += 2;
        }
        return at;
    }

    /** In a native image, Arrays.copyOf costs several times as much for so few items. */
    private static Object[] copy(Object[] slots, int used, int length) {
        Object[] copy = new Object[length];
        for (int i = 0; i < used; i++) {
            copy[i] = slots[i];
        }
        return copy;
    }

    @Override
    public int size() {
        return slots.length / 2;
    }

    @Override
    public boolean containsKey(Object name) {
        return get(name) != null;
    }

    @Override
    public @Nullable Node get(Object name) {
        int at = name instanceof String text && (hashes & bit(text)) != 0
                ? find(text, slots, slots.length)
                : slots.length;
        return at == slots.length ? null : (Node) slots[at + 1];
    }

    @Override
    public void forEach(BiConsumer<? super String, ? super Node> action) {
        for (int at = 0; at < slots.length; at += 2) {
            action.accept((String) slots[at], (Node) slots[at + 1]);
        }
    }

    @Override
    public Set<Entry<String, Node>> entrySet() {
        return new AbstractSet<>() {
            @Override
            public int size() {
                return FieldMap.this.size();
            }

            @Override
            public Iterator<Entry<String, Node>> iterator() {
                return new Iterator<>() {
                    private int next;

                    @Override
                    public boolean hasNext() {
                        return next < slots.length;
                    }

                    @Override
                    public Entry<String, Node> next() {
                        if (!hasNext()) {
                            throw new NoSuchElementException();
                        }
                        next += 2;
                        return Map.entry((String) slots[next - 2], (Node) slots[next - 1]);
                    }
                };
            }
        };
    }
}
