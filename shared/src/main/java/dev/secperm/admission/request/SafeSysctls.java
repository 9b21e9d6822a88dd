package dev.secperm.admission.request;

import java.util.Map;

/** The sysctls that Kubernetes counts as safe, by the minor version that added each. */
public final class SafeSysctls {
    private static final Map<String, Integer> SINCE = Map.ofEntries(
            Map.entry("kernel.shm_rmid_forced", 0),
            ipv4("ip_local_port_range", 0),
            ipv4("tcp_syncookies", 0),
            ipv4("ping_group_range", 0),
            ipv4("ip_unprivileged_port_start", 0),
            ipv4("ip_local_reserved_ports", 27),
            ipv4("tcp_keepalive_time", 29),
            ipv4("tcp_keepalive_intvl", 29),
            ipv4("tcp_keepalive_probes", 29),
            ipv4("tcp_fin_timeout", 29),
            ipv4("tcp_rmem", 32),
            ipv4("tcp_wmem", 32),
            ipv4("tcp_slow_start_after_idle", 37),
            ipv4("tcp_notsent_lowat", 37));

    private SafeSysctls() {}

    public static boolean contain(String name, int minor) {
        return SINCE.getOrDefault(name, Integer.MAX_VALUE) <= minor;
    }

    private static Map.Entry<String, Integer> ipv4(String name, int minor) {
        return Map.entry("net.ipv4." + name, minor);
    }
}
