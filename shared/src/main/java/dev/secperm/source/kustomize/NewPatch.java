package dev.secperm.source.kustomize;

import dev.secperm.fix.MergePatch;
import dev.secperm.manifest.Difference;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.manifest.Resource;
import dev.secperm.source.text.SourceFile;
import java.util.Locale;

/** A patch of one object, with the target that selects it. */
record NewPatch(ObjectRef object, String text, boolean withNamespace) {
    /** A strategic merge patch reads best, but only a JSON patch can write a null. */
    static NewPatch of(Resource built, Mapping wanted, ObjectRef seen, boolean withNamespace, boolean merging) {
        Node patch = merging
                ? named(MergePatch.of(built, wanted), seen.name(), "")
                : Difference.patch(Difference.between(built.body(), wanted));
        return new NewPatch(
                seen,
                SourceFile.of("", "").with(0, patch).text(),
                withNamespace && !seen.namespace().isEmpty());
    }

    static Mapping named(Mapping patch, String name, String namespace) {
        return patch.with(
                "metadata",
                patch.mapping("metadata")
                        .with("name", Nodes.of(name))
                        .with("namespace", namespace.isEmpty() ? null : Nodes.of(namespace)));
    }

    /** A target's name is a regular expression. */
    Mapping target() {
        return Nodes.mapping(
                "kind",
                object.kind(),
                "name",
                object.name().replaceAll("[^\\w:-]", "\\\\$0"),
                "namespace",
                withNamespace ? object.namespace() : null);
    }

    String fileStem() {
        return ("secperm-" + object.kind() + "-" + object.name())
                .toLowerCase(Locale.ROOT)
                .replaceAll("[^a-z0-9.-]+", "-");
    }
}
