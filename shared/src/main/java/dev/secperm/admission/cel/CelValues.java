package dev.secperm.admission.cel;

import dev.cel.common.values.NullValue;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.Limits;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import java.util.AbstractMap;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Converts between trees and CEL's values. Trees go in as views, so an expression pays only for what it reads. */
final class CelValues {
    private CelValues() {}

    static Object of(@Nullable Node node) {
        if (node != null && node.at() instanceof Undecidable.Hidden hidden) {
            throw new Undecidable(hidden.reason());
        } else if (node instanceof Mapping mapping) {
            return new MappingView(mapping);
        } else if (node instanceof Node.Sequence list) {
            return list.items().stream().map(CelValues::of).toList();
        }
        return Objects.requireNonNullElse(Nodes.scalar(node), NullValue.NULL_VALUE);
    }

    /** Null for CEL's null and for an empty optional. */
    static @Nullable Node toNode(Object value, int depth) {
        Limits.checkDepth(depth, null);
        if (value instanceof MappingView view) {
            return view.mapping;
        } else if (value instanceof Optional<?> optional) {
            return optional.map(present -> toNode(present, depth)).orElse(null);
        } else if (value instanceof Map<?, ?> map) {
            Map<String, Node> fields = new LinkedHashMap<>();
            map.forEach((key, field) -> fields.put(key.toString(), Nodes.of(toNode(field, depth + 1))));
            return new Mapping(fields, null);
        } else if (value instanceof List<?> items) {
            return Nodes.of(items.stream()
                    .map(item -> Nodes.of(toNode(item, depth + 1)))
                    .toList());
        } else if (value instanceof String
                || value instanceof Number
                || value instanceof Boolean
                || value instanceof Quantity) {
            return Nodes.of(value);
        } else if (value instanceof NullValue) {
            return null;
        }
        throw new BadInputException(null, "its result is not a JSON value");
    }

    /** How many values a result holds when it is written out, counted no further than the limit. */
    static long weight(Object value, long limit) {
        if (value instanceof MappingView view) {
            return Nodes.size(view.mapping, limit);
        }
        Collection<?> parts =
                value instanceof Map<?, ?> map ? map.values() : value instanceof List<?> list ? list : List.of();
        long weight = value instanceof String text ? 1 + text.length() / 10 : 1;
        for (Iterator<?> part = parts.iterator(); part.hasNext() && weight <= limit; ) {
            weight += weight(part.next(), limit - weight);
        }
        return weight;
    }

    /** A null field is left out, as the API server would leave it out. */
    private static final class MappingView extends AbstractMap<String, Object> {
        private final Mapping mapping;

        MappingView(Mapping mapping) {
            this.mapping = mapping;
        }

        @Override
        public boolean containsKey(Object key) {
            return key instanceof String name && mapping.has(name);
        }

        @Override
        public @Nullable Object get(Object key) {
            Node field = key instanceof String name ? mapping.get(name) : null;
            return field == null ? null : of(field);
        }

        @Override
        public int size() {
            return (int) mapping.fields().keySet().stream().filter(mapping::has).count();
        }

        @Override
        public Set<Entry<String, Object>> entrySet() {
            Map<String, Object> fields = new LinkedHashMap<>();
            mapping.fields().keySet().stream()
                    .filter(mapping::has)
                    .forEach(name -> fields.put(name, of(mapping.get(name))));
            return fields.entrySet();
        }
    }
}
