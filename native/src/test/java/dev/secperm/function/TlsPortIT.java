package dev.secperm.function;

import static org.assertj.core.api.Assertions.assertThat;

import dev.secperm.harness.Lane;
import dev.secperm.harness.Shell;
import dev.secperm.harness.Waiting;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** The function's TLS port, while its certificate changes as a mounted Secret does. */
@ParameterizedClass
@MethodSource("dev.secperm.function.FunctionProcess#builds")
@ResourceLock(Lane.OFFLINE)
class TlsPortIT {
    private final List<String> build;
    private final KeyStore trusted = KeyStore.getInstance("JKS");
    private final int port = FunctionProcess.freePort();

    @TempDir
    Path folder;

    TlsPortIT(List<String> build) throws GeneralSecurityException, IOException {
        this.build = build;
        trusted.load(null, null);
    }

    @Test
    void dropsNoConnectionAndKeepsTheLastGoodCertificate() throws GeneralSecurityException, IOException {
        issue("old", "rsa:2048");
        issue("new", "ec -pkeyopt ec_paramgen_curve:P-256");
        Files.createDirectory(folder.resolve("empty"));
        mount("old");
        Queue<String> served = new ConcurrentLinkedQueue<>();
        AtomicBoolean running = new AtomicBoolean(true);

        try (FunctionProcess function = start().ready()) {
            CompletableFuture<Void> caller = CompletableFuture.runAsync(() -> {
                while (running.get()) {
                    served.add(handshake());
                }
            });
            try {
                Waiting.until("a handshake", () -> !served.isEmpty(), function::log);
                mount("empty");
                Waiting.until("a warning", () -> function.log().contains("the certificate stays"), function::log);
                mount("new");
                Waiting.until("the new certificate", () -> served.contains("CN=new"), function::log);
            } finally {
                running.set(false);
                caller.join();
            }
        }

        assertThat(served.stream().distinct()).containsExactly("CN=old", "CN=new");
    }

    @Test
    void doesNotStartWithoutAKeyAndDoesNotQuoteIt() throws GeneralSecurityException, IOException {
        issue("old", "rsa:2048");
        Files.writeString(folder.resolve("old/tls.key"), "-----BEGIN hunter2-----\n");
        mount("old");

        try (FunctionProcess function = start()) {
            Waiting.until("the refusal", () -> function.log().contains("needs tls.crt and tls.key"), function::log);

            assertThat(function.log()).doesNotContain("hunter2", "Listening");
        }
    }

    private FunctionProcess start() throws IOException {
        return FunctionProcess.start(
                build,
                Map.of(
                        "SECPERM_POLICY_DIR",
                        folder.toString(),
                        "SECPERM_TLS_DIR",
                        folder.resolve("tls").toString(),
                        "SECPERM_TLS_PORT",
                        String.valueOf(port)));
    }

    private void issue(String name, String key) throws GeneralSecurityException, IOException {
        Shell.in(Files.createDirectory(folder.resolve(name)))
                .run(
                        "sh",
                        "-c",
                        "openssl req -x509 -nodes -keyout tls.key -out tls.crt -subj /CN=" + name + " -newkey " + key)
                .exits(0);
        try (InputStream pem = Files.newInputStream(folder.resolve(name + "/tls.crt"))) {
            trusted.setCertificateEntry(
                    name, CertificateFactory.getInstance("X.509").generateCertificate(pem));
        }
    }

    private void mount(String version) throws IOException {
        Files.move(
                Files.createSymbolicLink(folder.resolve("next"), folder.resolve(version)),
                folder.resolve("tls"),
                StandardCopyOption.ATOMIC_MOVE);
    }

    /** The name in the certificate, or the failure. Each call has a context of its own, so that no session is resumed. */
    private String handshake() {
        try {
            TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
            trust.init(trusted);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, trust.getTrustManagers(), null);
            try (SSLSocket socket =
                    (SSLSocket) context.getSocketFactory().createSocket(InetAddress.getLoopbackAddress(), port)) {
                socket.startHandshake();
                return socket.getSession().getPeerPrincipal().getName();
            }
        } catch (GeneralSecurityException | IOException e) {
            return e.toString();
        }
    }
}
