package dev.secperm.snapshot;

import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.manifest.Resource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Cuts a Secret down to its name, type and key names, so that no later stage can leak a value. */
public final class SecretKeys {
    private SecretKeys() {}

    public static Resource only(Resource secret) {
        Mapping body = secret.body();
        Map<String, Node> keys = new TreeMap<>();
        for (String section : List.of("data", "stringData")) {
            body.mapping(section).fields().forEach((key, value) -> keys.put(key, new Node.Text("", value.at())));
        }
        // Annotations go too: kubectl's last-applied-configuration holds the whole Secret.
        Map<String, Node> metadata = new LinkedHashMap<>(secret.metadata().fields());
        metadata.keySet().retainAll(Set.of("name", "namespace", "uid"));
        Map<String, Node> kept = new LinkedHashMap<>();
        kept.put("metadata", new Mapping(metadata, secret.metadata().at()));
        kept.put("type", new Node.Text(body.text("type", "Opaque"), null));
        kept.put("data", new Mapping(keys, body.at()));
        return new Resource(secret.ref(), secret.apiVersion(), secret.kind(), new Mapping(kept, body.at()));
    }
}
