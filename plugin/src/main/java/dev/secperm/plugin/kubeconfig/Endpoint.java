package dev.secperm.plugin.kubeconfig;

import org.jspecify.annotations.Nullable;
import java.net.URI;
/** An API server, and how to reach and recognise it. The authority is PEM; without one the system's are trusted. */
public record Endpoint(URI server, @Nullable String authority, boolean insecure, @Nullable String serverName, @Nullable URI proxy, boolean compression) {
    public boolean secure() {
        return "https".equals(server.getScheme());
    }
}
