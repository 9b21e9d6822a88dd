package dev.secperm.source.helm;

import dev.secperm.manifest.JsonWriter;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Pointer;
import dev.secperm.source.Document;
import dev.secperm.source.text.SourceFile;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One set of values that a release is given.
 *
 * @param name for messages
 * @param text what helm reads
 * @param pin null unless the layer is there to set a single key
 */
public record ValuesLayer(
        String name,
        String text,
        Document document,
        Role role,
        @Nullable Pin pin) {
    /** A key that no other layer can change, and what to do instead. */
    public record Pin(Pointer key, String advice) {}

    public enum Role {
        /** Fixes may go here. */
        EDITABLE,
        /** Fixes go here if they cannot go into an editable one. */
        SPARE,
        FIXED,
        /** From a Secret. Nothing of it is copied or shown. */
        SECRET
    }

    /** Of several documents, Helm 4 takes all, the last on top. */
    public static List<ValuesLayer> of(SourceFile file, Role role) {
        List<Document> documents = Document.in(file);
        return IntStream.range(0, documents.size())
                .mapToObj(i -> i == 0
                        ? new ValuesLayer(file.name(), file.text(), documents.get(0), role, null)
                        : new ValuesLayer(file.name(), "", documents.get(i), role, null))
                .toList();
    }

    public static ValuesLayer of(String name, Document document, Role role) {
        return new ValuesLayer(name, JsonWriter.text(document.tree()), document, role, null);
    }

    public ValuesLayer pinning(Pointer key, String advice) {
        return new ValuesLayer(name, text, document, role, new Pin(key, advice));
    }

    /** Its values, without what it only repeats of other layers. */
    Node own() {
        return pin == null ? values() : Objects.requireNonNullElse(pin.key().in(values()), Mapping.EMPTY);
    }

    Mapping values() {
        return Pointer.ROOT.mappingIn(document.tree());
    }

    Helm.ValuesFile file() {
        return new Helm.ValuesFile(name, text);
    }
}
