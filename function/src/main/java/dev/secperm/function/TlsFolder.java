package dev.secperm.function;

import io.quarkus.vertx.http.HttpServerOptionsCustomizer;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.KeyCertOptions;
import io.vertx.core.net.PemKeyCertOptions;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import javax.net.ssl.X509ExtendedKeyManager;
import org.eclipse.microprofile.config.ConfigProvider;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Opens the TLS port if {@code SECPERM_TLS_DIR} is set, and follows the certificate in that folder.
 *
 * <p>Quarkus can reload a certificate too, but Vert.x 4.5 then drops each connection that arrives before it has finished.
 */
@Singleton
class TlsFolder implements HttpServerOptionsCustomizer {
    private static final Logger LOG = Logger.getLogger(TlsFolder.class);
    private static final Duration BETWEEN_READS = Duration.ofSeconds(1);

    private record Pem(Buffer certificate, Buffer key) {
        static Pem in(Path folder) throws IOException {
            return new Pem(
                    Buffer.buffer(Files.readAllBytes(folder.resolve("tls.crt"))),
                    Buffer.buffer(Files.readAllBytes(folder.resolve("tls.key"))));
        }
    }

    private final Vertx vertx;
    private @Nullable Pem served;
    private @Nullable Pem lastRead;
    private boolean failing;

    TlsFolder(Vertx vertx) {
        this.vertx = vertx;
    }

    @Override
    public synchronized void customizeHttpsServer(HttpServerOptions options) {
        ConfigProvider.getConfig()
                .getOptionalValue("secperm.tls.dir", String.class)
                .map(Path::of)
                .ifPresent(folder -> {
                    ServingKeys keys = new ServingKeys(first(folder));
                    options.setKeyCertOptions(KeyCertOptions.wrap(keys));
                    vertx.setPeriodic(
                            BETWEEN_READS.toMillis(), timer -> vertx.executeBlocking(() -> follow(folder, keys)));
                });
    }

    private X509ExtendedKeyManager first(Path folder) {
        try {
            return parse(Pem.in(folder));
        } catch (Exception e) {
            LOG.error(folder + " needs tls.crt and tls.key in PEM: " + reason(e));
            throw new IllegalStateException("no certificate");
        }
    }

    /** A new pair counts once it has been read twice, since the folder may have changed between its two files. */
    private synchronized boolean follow(Path folder, ServingKeys keys) {
        try {
            Pem read = Pem.in(folder);
            if (read.equals(lastRead) && !read.equals(served)) {
                keys.replace(parse(read));
                LOG.info("loaded the new certificate in " + folder);
            }
            lastRead = read;
            failing = false;
        } catch (Exception e) {
            if (!failing) {
                LOG.warn("cannot read " + folder + ", so the certificate stays as it is: " + reason(e));
            }
            failing = true;
        }
        return !failing;
    }

    private X509ExtendedKeyManager parse(Pem pem) throws Exception {
        X509ExtendedKeyManager keys = (X509ExtendedKeyManager) new PemKeyCertOptions()
                .setCertValue(pem.certificate)
                .setKeyValue(pem.key)
                .getKeyManagerFactory(vertx)
                .getKeyManagers()[0];
        served = pem;
        return keys;
    }

    /** A parser's message could quote the key. */
    private static String reason(Exception e) {
        return e instanceof IOException ? e.toString() : "they are not a certificate and its unencrypted key";
    }
}
