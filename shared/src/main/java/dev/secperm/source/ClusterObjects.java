package dev.secperm.source;

import dev.secperm.evidence.Lists;
import dev.secperm.fix.Repair;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Resource;
import dev.secperm.manifest.YamlWriter;
import dev.secperm.source.text.Edited;
import dev.secperm.source.text.SourceFile;
import dev.secperm.source.text.WholeDocuments;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** Objects as a cluster stores them. A change is placed in a text that is made for its object, and delivered as a patch. */
public record ClusterObjects(Rendering render) implements Source {
    @Override
    public Set<String> files() {
        return Set.of();
    }

    @Override
    public boolean exact() {
        return true;
    }

    @Override
    public Stream<Draft> place(List<Repair> repairs, Draft draft) {
        return Stream.of(draft.with(texts(Lists.filter(repairs, Repair::changes))));
    }

    public static List<Edited> texts(List<Repair> repairs) {
        return Lists.map(
                repairs,
                repair -> new Edited(
                        text(repair.original()),
                        new WholeDocuments(text(repair.result())).plus(Lists.map(repair.additions(), Resource::body))));
    }

    private static SourceFile text(Resource object) {
        ObjectRef ref = object.ref();
        String path = ref.kind().toLowerCase(Locale.ROOT) + "/" + ref.namespace() + "/" + ref.name();
        return SourceFile.of(
                "<" + path.replace("//", "/") + ">", YamlWriter.block(Replacement.withoutServerFields(object)));
    }
}
