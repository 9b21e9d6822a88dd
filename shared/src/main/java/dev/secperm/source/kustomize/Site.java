package dev.secperm.source.kustomize;

import dev.secperm.manifest.Manifests;
import dev.secperm.manifest.Mapping;
import dev.secperm.source.Disk;
import dev.secperm.source.Document;
import dev.secperm.source.Rendering;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * A folder to build, and who asks for it.
 *
 * @param label names the built text in reports
 * @param settings the fields that a Flux or Argo CD object adds to the folder's kustomization
 * @param shared whether something else builds this file too, so that a fix must leave it alone
 * @param reader makes the objects of the built text
 */
public record Site(
        String label,
        String folder,
        Document settings,
        Trust trust,
        Predicate<String> shared,
        Supplier<Manifests> reader) {
    /** A folder that the user has named. */
    public static Site named(String folder, Supplier<Manifests> reader) {
        return new Site(
                "kustomize " + folder,
                Disk.clean(folder),
                Document.fixed(Mapping.EMPTY),
                Trust.FULL,
                file -> false,
                reader);
    }

    Rendering read(byte[] built) {
        return Rendering.of(reader.get().add("<" + label + ">", built));
    }
}
