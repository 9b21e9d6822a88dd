package dev.secperm.plugin.kubeconfig;

import dev.secperm.plugin.host.Host;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Chooses a proxy from HTTPS_PROXY, HTTP_PROXY and NO_PROXY by the rules of Go, and so of kubectl. */
public final class Proxies {
    private static final Pattern ADDRESS =
            Pattern.compile("([0-9]{1,3}\\.){3}[0-9]{1,3}|[0-9a-f]*:[0-9a-f.]*:[0-9a-f:.]*");
    private static final Pattern WITH_PORT = Pattern.compile("(\\[.*]|[^:]*):([0-9]+)");

    private Proxies() {}

    public static @Nullable URI fromEnvironment(URI server, Host host) {
        boolean secure = "https".equals(server.getScheme());
        String name = secure ? "HTTPS_PROXY" : "HTTP_PROXY";
        String proxy = variable(host, name);
        if (proxy.isEmpty()) {
            return null;
        }
        String target = bare(Objects.requireNonNullElse(server.getHost(), "").toLowerCase(Locale.ROOT));
        int port = server.getPort() < 0 ? (secure ? 443 : 80) : server.getPort();
        InetAddress address = address(target);
        boolean direct = target.equals("localhost")
                || (address != null && address.isLoopbackAddress())
                || Arrays.stream(variable(host, "NO_PROXY").split(",", -1))
                        .anyMatch(entry -> excludes(entry.strip().toLowerCase(Locale.ROOT), target, address, port));
        return direct ? null : Connections.url(proxy.contains("://") ? proxy : "http://" + proxy, name);
    }

    private static boolean excludes(String entry, String host, @Nullable InetAddress address, int port) {
        if (entry.contains("/")) {
            return address != null && inRange(address, entry);
        }
        Matcher withPort = WITH_PORT.matcher(entry);
        if (entry.isEmpty() || (withPort.matches() && !withPort.group(2).equals(Integer.toString(port)))) {
            return false;
        }
        String name = bare(withPort.matches() ? withPort.group(1) : entry);
        if (name.equals("*") || address != null) {
            return name.equals("*") || Objects.equals(address, address(name));
        }
        String domain = name.startsWith("*.") ? name.substring(1) : name;
        return domain.startsWith(".") ? host.endsWith(domain) : host.equals(domain) || host.endsWith("." + domain);
    }

    private static boolean inRange(InetAddress address, String range) {
        String[] parts = range.split("/", 2);
        InetAddress base = address(parts[0]);
        if (base == null
                || !parts[1].matches("[0-9]{1,3}")
                || base.getAddress().length != address.getAddress().length) {
            return false;
        }
        BigInteger difference = new BigInteger(1, base.getAddress()).xor(new BigInteger(1, address.getAddress()));
        return difference.bitLength() <= base.getAddress().length * Byte.SIZE - Integer.parseInt(parts[1]);
    }

    /** Null for anything but a literal address; no name is ever looked up. */
    private static @Nullable InetAddress address(String text) {
        try {
            return ADDRESS.matcher(text).matches() ? InetAddress.getByName(text) : null;
        } catch (UnknownHostException e) {
            return null;
        }
    }

    private static String bare(String host) {
        return host.replace("[", "").replace("]", "");
    }

    private static String variable(Host host, String name) {
        return host.variable(name).isEmpty() ? host.variable(name.toLowerCase(Locale.ROOT)) : host.variable(name);
    }
}
