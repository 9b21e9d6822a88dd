package dev.secperm.plugin.api;

import dev.secperm.evidence.Lists;
import dev.secperm.plugin.host.Host;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.Security;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The authorities that this machine trusts now, found as Go finds them. A native binary would otherwise keep those of its build. */
final class SystemTrust {
    private static final List<String> BUNDLES = List.of(
            "/etc/ssl/certs/ca-certificates.crt",
            "/etc/pki/tls/certs/ca-bundle.crt",
            "/etc/ssl/ca-bundle.pem",
            "/etc/pki/tls/cacert.pem",
            "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",
            "/etc/ssl/cert.pem");
    private static final List<String> FOLDERS = List.of("/etc/ssl/certs", "/etc/pki/tls/certs");
    /** Windows and macOS keep theirs in a store of the system's. */
    private static final List<String> STORES = List.of("Windows-ROOT", "KeychainStore-ROOT", "KeychainStore");

    private SystemTrust() {}

    /** Null if the machine has no authorities, in which case Java's own are used. */
    static @Nullable KeyStore store(Host host) throws GeneralSecurityException, IOException {
        String file = host.variable("SSL_CERT_FILE");
        String folders = host.variable("SSL_CERT_DIR");
        Set<Certificate> found = new LinkedHashSet<>();
        (file.isEmpty() ? BUNDLES : List.of(file))
                .stream()
                        .map(Path::of)
                        .filter(Files::isRegularFile)
                        .limit(1)
                        .forEach(bundle -> found.addAll(read(bundle)));
        for (String folder : folders.isEmpty() ? FOLDERS : List.of(folders.split(File.pathSeparator, -1))) {
            Stream.ofNullable(new File(folder).listFiles(File::isFile))
                    .flatMap(Stream::of)
                    .forEach(each -> found.addAll(read(each.toPath())));
        }
        for (String type : Lists.filter(STORES, name -> Security.getProviders("KeyStore." + name) != null)) {
            KeyStore system = KeyStore.getInstance(type);
            system.load(null, null);
            for (String alias : Collections.list(system.aliases())) {
                if (system.isCertificateEntry(alias)) {
                    found.add(system.getCertificate(alias));
                }
            }
        }
        return found.isEmpty() && file.isEmpty() && folders.isEmpty() ? null : storeOf(found);
    }

    static KeyStore storeOf(Collection<? extends Certificate> authorities)
            throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        for (Certificate authority : authorities) {
            store.setCertificateEntry("authority-" + store.size(), authority);
        }
        return store;
    }

    /** A file that holds no certificates is passed over, as Go passes it over. */
    private static Collection<? extends Certificate> read(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            return CertificateFactory.getInstance("X.509").generateCertificates(in);
        } catch (IOException | GeneralSecurityException e) {
            return List.of();
        }
    }
}
