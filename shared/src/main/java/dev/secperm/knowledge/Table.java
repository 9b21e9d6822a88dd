package dev.secperm.knowledge;

import dev.secperm.manifest.Documents;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Resource;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Loads the tables that are packed into the program. */
public final class Table {
    private Table() {}

    /** Kubernetes objects from a table beside this class. They have no positions, since they are not the user's input. */
    public static List<Resource> objects(Class<?> beside, String name) {
        return load(
                beside,
                name,
                row -> Resource.of(
                        (Mapping) Nodes.stamp(null, row, null), row.text("apiVersion", ""), row.text("kind", ""), ""));
    }

    static <T> List<T> load(String name, Function<Mapping, T> row) {
        return load(Table.class, name, row);
    }

    /** A table that is one mapping. */
    public static Mapping document(Class<?> beside, String name) {
        return (Mapping) read(beside, name);
    }

    private static <T> List<T> load(Class<?> beside, String name, Function<Mapping, T> row) {
        return Nodes.mapping("rows", read(beside, name)).mappings("rows").stream()
                .map(row)
                .toList();
    }

    private static Node read(Class<?> beside, String name) {
        try (InputStream in = Objects.requireNonNull(beside.getResourceAsStream(name), name)) {
            Documents documents = Documents.read(name, in.readAllBytes());
            if (documents.error() != null) {
                throw new IllegalStateException(documents.error().toString());
            }
            return documents.nodes().get(0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static @Nullable Integer octal(Mapping row, String column) {
        String text = row.text(column);
        return text == null ? null : Integer.valueOf(text, 8);
    }

    static <E extends Enum<E>> E constant(Mapping row, String column, E fallback) {
        String text = row.text(column, fallback.name());
        return Enum.valueOf(fallback.getDeclaringClass(), text.toUpperCase(Locale.ROOT));
    }
}
