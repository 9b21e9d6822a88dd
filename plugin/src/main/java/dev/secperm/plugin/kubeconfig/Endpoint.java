package dev.secperm.plugin.kubeconfig;

import java.net.URI;
import org.jspecify.annotations.Nullable;

/** An API server, and how to reach and recognise it. The authority is PEM; without one the system's are trusted. */
public record Endpoint(
        URI server,
        @Nullable String authority,
        boolean insecure,
        @Nullable String serverName,
        @Nullable URI proxy,
        boolean compression) {
    public boolean secure() {
        return "https".equals(server.getScheme());
    }
}
