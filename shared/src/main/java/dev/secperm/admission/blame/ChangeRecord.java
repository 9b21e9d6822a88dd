package dev.secperm.admission.blame;

import dev.secperm.manifest.JsonReader;
import dev.secperm.manifest.JsonWriter;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Pointer;
import dev.secperm.workload.Pods;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The annotation in which secperm's webhook records its changes: a JSON object from pointer to {@code Kind/name#HASH}. The
 * annotation outlives edits and is copied with its object, so an entry counts only while its value has that hash.
 */
public final class ChangeRecord {
    public static final String ANNOTATION = "secperm.dev/changes";
    /** An object's annotations may hold 256 KiB in all. */
    private static final int MOST_ENTRIES = 100;

    private ChangeRecord() {}

    /** The object with these changes added to its record. */
    public static Mapping write(Mapping object, Map<Pointer, ObjectRef> changes) {
        Map<String, String> entries = new LinkedHashMap<>();
        Stream.concat(changes.entrySet().stream(), read(object).entrySet().stream())
                .sorted(Comparator.comparing(change ->
                        changes.size() > MOST_ENTRIES && !change.getKey().startsWith(Pods.CONTEXT)))
                .limit(MOST_ENTRIES)
                .forEach(change -> entries.putIfAbsent(
                        change.getKey().toString(),
                        change.getValue().kind() + "/" + change.getValue().name() + "#"
                                + hash(change.getKey(), object)));
        return Pods.annotation(ANNOTATION).set(object, Nodes.of(JsonWriter.text(Nodes.of(entries))));
    }

    /** Anybody can write an annotation, so what does not fit the format is passed over. */
    public static Map<Pointer, ObjectRef> read(Mapping object) {
        Map<Pointer, ObjectRef> changes = new LinkedHashMap<>();
        String text = Pods.annotations(object).text(ANNOTATION, "");
        (text.isEmpty() ? Mapping.EMPTY : JsonReader.objectOrEmpty(text))
                .fields()
                .forEach((path, value) -> {
                    String[] parts = Nodes.display(value).split("[/#]", 3);
                    Pointer place = Pointer.parse(path);
                    if (path.startsWith("/") && parts.length == 3 && parts[2].equals(hash(place, object))) {
                        changes.put(place, new ObjectRef(parts[0], "", parts[1]));
                    }
                });
        return changes;
    }

    private static String hash(Pointer path, Mapping object) {
        Node value = path.in(object);
        return Integer.toHexString(value == null ? 0 : JsonWriter.text(value).hashCode());
    }
}
