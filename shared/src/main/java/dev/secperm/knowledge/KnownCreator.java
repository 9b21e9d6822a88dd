package dev.secperm.knowledge;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Pointer;
import java.util.List;
import java.util.Objects;

/** A row of {@code creators.yaml}: kinds whose controller makes a Secret, ConfigMap or claim, and where they name it. */
public record KnownCreator(
        List<String> kinds,
        List<String> annotations,
        List<Kind> makes,
        List<Pointer> names,
        List<String> suffixes,
        boolean everywhere) {
    public static final List<KnownCreator> ALL = Table.load("creators.yaml", KnownCreator::of);

    private static KnownCreator of(Mapping row) {
        return new KnownCreator(
                row.texts("kinds"),
                row.texts("annotations"),
                Lists.map(row.texts("makes"), name -> Objects.requireNonNull(Kind.named(name))),
                Lists.map(row.texts("names"), Pointer::parse),
                row.texts("suffixes"),
                row.isTrue("everywhere"));
    }
}
