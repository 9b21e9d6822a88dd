package dev.secperm.source;

import dev.secperm.source.text.Edited;
import dev.secperm.source.text.SourceFile;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The files as they will be once some fixes are written. Until then, sources are rendered from this. */
public record Draft(Disk disk, Map<String, Edited> edits) {
    public static Draft of(Disk disk) {
        return new Draft(disk, Map.of());
    }

    /** Null if there is no such file. */
    public byte @Nullable [] bytes(String name) {
        Edited edited = edits.get(Disk.clean(name));
        return edited == null ? disk.read(name) : edited.after().bytes();
    }

    /** Null if there is no such file. */
    public @Nullable SourceFile file(String name) {
        byte[] bytes = bytes(name);
        return bytes == null ? null : SourceFile.of(name, bytes);
    }

    public Draft with(Edited edit) {
        return with(List.of(edit));
    }

    public Draft with(List<Edited> more) {
        Map<String, Edited> all = new LinkedHashMap<>(edits);
        for (Edited edit : more) {
            String name = Disk.clean(edit.before().name());
            Edited earlier = all.getOrDefault(name, edit);
            all.put(name, new Edited(earlier.before(), edit.after(), earlier.isNew()));
        }
        return new Draft(disk, all);
    }

    /** A name of this form that no file has. */
    public String freeName(String stem) {
        return Stream.iterate(1, n -> n + 1)
                .map(n -> stem + (n == 1 ? "" : "-" + n) + ".yaml")
                .filter(name -> bytes(name) == null && !disk.isFolder(name))
                .findFirst()
                .orElseThrow();
    }

    public List<Edited> changes() {
        return edits.values().stream().filter(Edited::changed).toList();
    }
}
