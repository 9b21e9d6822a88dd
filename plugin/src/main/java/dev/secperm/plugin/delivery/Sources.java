package dev.secperm.plugin.delivery;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.secperm.fix.Repair;
import dev.secperm.fix.source.SourceFile;
import dev.secperm.fix.source.WholeDocuments;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Position;
import dev.secperm.manifest.Resource;
import dev.secperm.manifest.YamlWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** The texts that objects came from. An object from a cluster gets one made for it. */
public record Sources(Map<String, byte[]> files) {
    public record Edited(SourceFile before, SourceFile after) {
        public boolean isNew() {
            return before.text().isEmpty();
        }

        public boolean changed() {
            return !before.text().equals(after.text());
        }
    }

    /** Each text with the changes to its objects; {@code all} includes the files that have none. */
    public List<Edited> edit(List<Map.Entry<Resource, Mapping>> changes, boolean all) {
        Map<String, Map<Position, Mapping>> byFile = new HashMap<>();
        List<Edited> edited = new ArrayList<>();
        for (Map.Entry<Resource, Mapping> change : changes) {
            Resource object = change.getKey();
            if (object.body().at() instanceof Position at) {
                byFile.computeIfAbsent(at.file(), file -> new HashMap<>()).put(at, change.getValue());
            } else {
                edited.add(new Edited(rendered(object, object.body()), rendered(object, change.getValue())));
            }
        }
        files.forEach((name, bytes) -> {
            if (all || byFile.containsKey(name)) {
                SourceFile file = SourceFile.of(name, bytes);
                edited.add(new Edited(file, byFile.containsKey(name) ? file.with(byFile.get(name)) : file));
            }
        });
        return edited;
    }

    /** The same, for repairs, with the objects that each adds at the end of its file. */
    public List<Edited> repair(List<Repair> repairs, boolean all) {
        List<Edited> edited = edit(
                repairs.stream()
                        .filter(repair -> repair.changes()
                                || (all && !(repair.original().body().at() instanceof Position)))
                        .map(repair -> Map.entry(repair.original(), repair.body()))
                        .toList(),
                all);
        Map<String, List<Mapping>> additions = repairs.stream()
                .collect(Collectors.groupingBy(
                        repair -> name(repair.original()),
                        Collectors.flatMapping(
                                repair -> repair.additions().stream().map(Resource::body), Collectors.toList())));
        return edited.stream()
                .map(file -> new Edited(
                        file.before,
                        new WholeDocuments(file.after).plus(additions.getOrDefault(file.before.name(), List.of()))))
                .toList();
    }

    /** The files whose objects are not in this order yet. */
    public List<Edited> reorder(List<Resource> objects) {
        Map<String, List<Mapping>> byFile = objects.stream()
                .collect(Collectors.groupingBy(
                        Sources::name, LinkedHashMap::new, Collectors.mapping(Resource::body, Collectors.toList())));
        return byFile.entrySet().stream()
                .map(entry -> {
                    SourceFile file = SourceFile.of(entry.getKey(), Objects.requireNonNull(files.get(entry.getKey())));
                    return new Edited(file, new WholeDocuments(file).inOrder(entry.getValue()));
                })
                .filter(Edited::changed)
                .toList();
    }

    /** A file that does not exist yet. */
    public static Edited created(String name, List<Mapping> objects) {
        SourceFile nothing = new SourceFile(name, "", UTF_8, false);
        return new Edited(nothing, new WholeDocuments(nothing).plus(objects));
    }

    /** One YAML stream of all the texts. YAML stays as it is written, comments included. */
    public static String stream(List<Edited> texts) {
        return texts.stream()
                .map(Edited::after)
                .map(file -> file.json() ? YamlWriter.documents(file.documents()) : file.text())
                .map(text -> text.endsWith("\n") ? text : text + "\n")
                .collect(Collectors.joining("---\n"));
    }

    private static SourceFile rendered(Resource object, Mapping body) {
        return new SourceFile(
                name(object), YamlWriter.block(Replacement.withoutServerFields(object.withBody(body))), UTF_8, false);
    }

    private static String name(Resource object) {
        return object.body().at() instanceof Position at
                ? at.file()
                : "<"
                        + (object.ref().kind().toLowerCase(Locale.ROOT) + "/"
                                        + object.ref().namespace() + "/"
                                        + object.ref().name())
                                .replace("//", "/")
                        + ">";
    }
}
