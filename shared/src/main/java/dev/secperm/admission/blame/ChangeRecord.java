package dev.secperm.admission.blame;

import dev.secperm.manifest.JsonReader;
import dev.secperm.manifest.JsonWriter;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Pointer;
import dev.secperm.workload.Pods;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;

/** The annotation in which secperm's webhook records its changes: a JSON object from pointer to {@code Kind/name}. */
public final class ChangeRecord {
    public static final String ANNOTATION = "secperm.dev/changes";
    /** An object's annotations may hold 256 KiB in all. */
    private static final int MOST_ENTRIES = 100;

    private ChangeRecord() {}

    /** The object with these changes added to its record. */
    public static Mapping write(Mapping object, Map<Pointer, ObjectRef> changes) {
        Map<String, String> entries = new LinkedHashMap<>();
        Stream.concat(changes.entrySet().stream(), read(object).entrySet().stream())
                .limit(MOST_ENTRIES)
                .forEach(change -> entries.putIfAbsent(
                        change.getKey().toString(),
                        change.getValue().kind() + "/" + change.getValue().name()));
        return Pods.annotation(ANNOTATION).set(object, Nodes.of(JsonWriter.text(Nodes.of(entries))));
    }

    /** Anybody can write an annotation, so what does not fit the format is passed over. */
    public static Map<Pointer, ObjectRef> read(Mapping object) {
        Map<Pointer, ObjectRef> changes = new LinkedHashMap<>();
        String text = Pods.annotations(object).text(ANNOTATION, "");
        (text.isEmpty() ? Mapping.EMPTY : JsonReader.objectOrEmpty(text))
                .fields()
                .forEach((path, value) -> {
                    String[] policy = Nodes.display(value).split("/", 2);
                    if (path.startsWith("/") && policy.length == 2) {
                        changes.put(Pointer.parse(path), new ObjectRef(policy[0], "", policy[1]));
                    }
                });
        return changes;
    }
}
