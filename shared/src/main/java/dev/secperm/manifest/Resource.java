package dev.secperm.manifest;

import org.jspecify.annotations.Nullable;

/** A Kubernetes object. Its kind is null if secperm has no use for it. */
public record Resource(
        ObjectRef ref, String apiVersion, @Nullable Kind kind, Mapping body) {
    public static Resource of(Mapping body, String apiVersion, String title, String defaultNamespace) {
        Kind kind = Kind.of(apiVersion, title);
        Mapping metadata = body.mapping("metadata");
        String namespace = kind == null || kind.namespaced() ? metadata.text("namespace", defaultNamespace) : "";
        String name = metadata.text("name", metadata.text("generateName", ""));
        return new Resource(new ObjectRef(title, namespace, name), apiVersion, kind, body);
    }

    public Mapping metadata() {
        return body.mapping("metadata");
    }

    public Mapping spec() {
        return body.mapping("spec");
    }

    public Mapping status() {
        return body.mapping("status");
    }

    public @Nullable String annotation(String name) {
        return metadata().mapping("annotations").text(name);
    }
}
