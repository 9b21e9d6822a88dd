package dev.secperm.plugin.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NamedSocketsTest {
    @ParameterizedTest
    @ValueSource(strings = {"kubernetes", "api.example.com"})
    void theServersNameIsAnnounced(String name) throws IOException {
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                SSLSocket socket = (SSLSocket) new NamedSockets((SSLSocketFactory) SSLSocketFactory.getDefault(), name)
                        .createSocket(server.getInetAddress(), server.getLocalPort())) {
            assertThat(socket.getSSLParameters().getServerNames()).containsExactly(new SNIHostName(name));
        }
    }
}
