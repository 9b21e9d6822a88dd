package dev.secperm.manifest;

import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A few fields in two arrays. Most mappings are this small, and a hash map would triple the memory of a large input. */
final class FieldMap extends AbstractMap<String, Node> {
    private static final int MOST_FIELDS = 16;

    private final String[] names;
    private final Node[] values;

    private FieldMap(Map<String, Node> fields) {
        this.names = fields.keySet().toArray(new String[fields.size()]);
        this.values = fields.values().toArray(new Node[fields.size()]);
    }

    static Map<String, Node> compact(Map<String, Node> fields) {
        return fields.size() > MOST_FIELDS ? fields : new FieldMap(fields);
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
        return new java.util.AbstractSet<>() {
            @Override
            public int size() {
                return names.length;
            }

            @Override
            public Iterator<Entry<String, Node>> iterator() {
                List<Entry<String, Node>> entries = new ArrayList<>(names.length);
                FieldMap.this.forEach((name, value) -> entries.add(Map.entry(name, value)));
                return entries.iterator();
            }
        };
    }
}
