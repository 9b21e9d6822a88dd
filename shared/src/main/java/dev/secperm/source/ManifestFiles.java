package dev.secperm.source;

import dev.secperm.evidence.Lists;
import dev.secperm.fix.Repair;
import dev.secperm.manifest.Manifests;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Position;
import dev.secperm.manifest.Resource;
import dev.secperm.source.text.Edited;
import dev.secperm.source.text.SourceFile;
import dev.secperm.source.text.WholeDocuments;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Objects as they stand in files. */
public record ManifestFiles(Rendering render) implements Source {
    @Override
    public Set<String> files() {
        return render.texts().keySet().stream().map(Disk::clean).collect(Collectors.toSet());
    }

    @Override
    public boolean exact() {
        return true;
    }

    @Override
    public Stream<Draft> place(List<Repair> repairs, Draft draft) {
        return Stream.of(draft.with(repair(repairs, false)));
    }

    /** The same, with the files that the draft has changed read again. */
    public ManifestFiles in(Draft draft, Supplier<Manifests> reader) {
        Map<String, byte[]> texts = new LinkedHashMap<>(render.texts());
        Map<String, List<Resource>> objects = render.objects().stream()
                .collect(Collectors.groupingBy(Resource::file, LinkedHashMap::new, Collectors.toList()));
        for (String name : render.texts().keySet()) {
            Edited edit = draft.edits().get(Disk.clean(name));
            if (edit != null) {
                texts.put(name, edit.after().bytes());
                objects.put(
                        name, reader.get().addFound(name, edit.after().bytes()).resources());
            }
        }
        return new ManifestFiles(new Rendering(
                texts, objects.values().stream().flatMap(List::stream).toList(), render.errors()));
    }

    /** Each file with the changes to its objects; {@code all} includes the files that have none. */
    public List<Edited> edit(List<Map.Entry<Resource, Mapping>> changes, boolean all) {
        Map<String, Map<Position, Mapping>> byFile = new HashMap<>();
        for (Map.Entry<Resource, Mapping> change : changes) {
            if (change.getKey().body().at() instanceof Position at) {
                byFile.computeIfAbsent(at.file(), file -> new HashMap<>()).put(at.from(null), change.getValue());
            }
        }
        List<Edited> edited = new ArrayList<>();
        render.texts().forEach((name, bytes) -> {
            if (all || byFile.containsKey(name)) {
                SourceFile file = SourceFile.of(name, bytes);
                edited.add(new Edited(file, byFile.containsKey(name) ? file.with(byFile.get(name)) : file));
            }
        });
        return edited;
    }

    /** The same, for repairs, with the objects that each adds at the end of its file. */
    public List<Edited> repair(List<Repair> repairs, boolean all) {
        List<Repair> changes = Lists.filter(repairs, Repair::changes);
        Map<String, List<Mapping>> additions = changes.stream()
                .collect(Collectors.groupingBy(
                        repair -> repair.original().file(),
                        Collectors.flatMapping(
                                repair -> repair.additions().stream().map(Resource::body), Collectors.toList())));
        return Lists.map(
                edit(Lists.map(changes, repair -> Map.entry(repair.original(), repair.body())), all),
                file -> new Edited(
                        file.before(),
                        new WholeDocuments(file.after())
                                .plus(additions.getOrDefault(file.before().name(), List.of()))));
    }

    /** The files whose objects are not in this order yet. */
    public List<Edited> reorder(List<Resource> objects) {
        Map<String, List<Mapping>> byFile = objects.stream()
                .collect(Collectors.groupingBy(
                        Resource::file, LinkedHashMap::new, Collectors.mapping(Resource::body, Collectors.toList())));
        return byFile.entrySet().stream()
                .map(entry -> {
                    SourceFile file = SourceFile.of(
                            entry.getKey(),
                            Objects.requireNonNull(render.texts().get(entry.getKey())));
                    return new Edited(file, new WholeDocuments(file).inOrder(entry.getValue()));
                })
                .filter(Edited::changed)
                .toList();
    }
}
