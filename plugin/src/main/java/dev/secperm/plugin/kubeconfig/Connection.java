package dev.secperm.plugin.kubeconfig;

import java.time.Duration;
import java.util.List;
import java.util.Map;

/** All that is needed to talk to a cluster. A zero timeout means none. The flags are those that chose it, credentials aside. */
public record Connection(
        Endpoint endpoint,
        Login login,
        List<Map.Entry<String, String>> impersonation,
        String namespace,
        Duration timeout,
        List<String> flags) {}
