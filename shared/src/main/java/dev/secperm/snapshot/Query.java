package dev.secperm.snapshot;

import dev.secperm.evidence.ShellWords;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.ObjectRef;
import org.jspecify.annotations.Nullable;

/** A request for one object or, with an empty name, for all of a kind. An empty namespace means any. */
public record Query(Kind kind, String namespace, String name) {
    public static Query one(Kind kind, String namespace, String name) {
        return new Query(kind, kind.namespaced() ? namespace : "", name);
    }

    /** Null if the kind is none that secperm reads. */
    public static @Nullable Query of(ObjectRef ref) {
        Kind kind = Kind.named(ref.kind());
        return kind == null ? null : one(kind, ref.namespace(), ref.name());
    }

    public static Query all(Kind kind, String namespace) {
        return one(kind, namespace, "");
    }

    /** All objects of a kind that secperm has no name for. Its group and kind stand in the place of the namespace. */
    public static Query others(String group, String title) {
        return all(Kind.OTHER, group + "/" + title);
    }

    public ObjectRef ref() {
        return new ObjectRef(kind.title(), namespace, name);
    }

    /** The kubectl command that answers it, up to the output flag. */
    public String command() {
        return "kubectl get " + kind.singular() + (name.isEmpty() ? "" : " " + ShellWords.quote(name))
                + (namespace.isEmpty() ? "" : " -n " + ShellWords.quote(namespace));
    }
}
