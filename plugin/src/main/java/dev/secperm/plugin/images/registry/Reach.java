package dev.secperm.plugin.images.registry;

import java.net.Inet6Address;
import java.net.InetAddress;
import java.util.List;

/** How private an address is. A registry may send a request on to an address as private as its own, but no more so. */
enum Reach {
    PUBLIC,
    PRIVATE,
    LOOPBACK,
    /** Link-local and the like, where clouds hand out credentials. */
    FORBIDDEN;

    private static final List<String> METADATA = List.of("100.100.100.200", "fd00:ec2:0:0:0:0:0:254");

    static Reach of(InetAddress address) {
        byte[] bytes = address.getAddress();
        if (address.isLinkLocalAddress()
                || address.isAnyLocalAddress()
                || address.isMulticastAddress()
                || METADATA.contains(address.getHostAddress())) {
            return FORBIDDEN;
        }
        boolean shared = address instanceof Inet6Address
                ? (bytes[0] & 0xfe) == 0xfc
                : bytes[0] == 100 && (bytes[1] & 0xc0) == 64;
        return address.isLoopbackAddress() ? LOOPBACK : address.isSiteLocalAddress() || shared ? PRIVATE : PUBLIC;
    }

    /** Whether the name alone says that the host is this machine. */
    static boolean namesLoopback(String host) {
        return host.matches("(.+\\.)?localhost|127(\\.[0-9]{1,3}){3}|::1");
    }

    static boolean isAddress(String host) {
        return host.contains(":") || host.matches("[0-9.]+");
    }
}
