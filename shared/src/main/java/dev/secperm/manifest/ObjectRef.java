package dev.secperm.manifest;

/** Names an object as {@code Kind/namespace/name}. The namespace is empty if it has none. */
public record ObjectRef(String kind, String namespace, String name) {
    /** The form for sentences, such as {@code Secret db/key}. */
    public String display() {
        return ((kind.equals("SecurityContextConstraints") ? "SCC" : kind) + " "
                        + (namespace.isEmpty() ? name : namespace + "/" + name))
                .strip();
    }

    @Override
    public String toString() {
        return kind + "/" + namespace + "/" + name;
    }
}
