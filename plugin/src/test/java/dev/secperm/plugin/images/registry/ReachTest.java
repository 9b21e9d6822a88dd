package dev.secperm.plugin.images.registry;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.net.UnknownHostException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReachTest {
    @ParameterizedTest
    @CsvSource({
        "192.0.2.1, PUBLIC",
        "100.128.0.1, PUBLIC",
        "2001:db8::1, PUBLIC",
        "10.0.0.1, PRIVATE",
        "172.31.0.1, PRIVATE",
        "100.64.0.1, PRIVATE",
        "fd12::1, PRIVATE",
        "127.8.8.8, LOOPBACK",
        "::1, LOOPBACK",
        "::ffff:127.0.0.1, LOOPBACK",
        "169.254.1.1, FORBIDDEN",
        "fe80::1, FORBIDDEN",
        "0.0.0.0, FORBIDDEN"
    })
    void anAddressIsClassedByItsRange(String literal, Reach reach) throws UnknownHostException {
        assertThat(Reach.of(InetAddress.getByName(literal))).isEqualTo(reach);
    }
}
