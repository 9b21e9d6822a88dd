package dev.secperm.source.text;

import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.YamlWriter;
import java.util.List;
import java.util.stream.Collectors;

/** A file before and after its changes. */
public record Edited(SourceFile before, SourceFile after, boolean isNew) {
    public Edited(SourceFile before, SourceFile after) {
        this(before, after, false);
    }

    public static Edited created(String name, List<Mapping> objects) {
        SourceFile nothing = SourceFile.of(name, "");
        return new Edited(nothing, new WholeDocuments(nothing).plus(objects), true);
    }

    public boolean changed() {
        return !before.text().equals(after.text());
    }

    /** One YAML stream of all the texts. YAML stays as it is written, comments included. */
    public static String stream(List<Edited> texts) {
        return texts.stream()
                .map(Edited::after)
                .map(file -> file.json() ? YamlWriter.documents(file.documents()) : file.text())
                .map(text -> text.endsWith("\n") ? text : text + "\n")
                .collect(Collectors.joining("---\n"));
    }
}
