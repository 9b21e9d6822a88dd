package dev.secperm.plugin.api;

import dev.secperm.plugin.host.Failure;
import dev.secperm.plugin.kubeconfig.Endpoint;
import dev.secperm.plugin.kubeconfig.Login;
import io.fabric8.kubernetes.client.internal.SSLUtils;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.Collection;
import javax.net.ssl.KeyManager;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;

/** Turns a kubeconfig's certificates into Java's trust and key managers. */
final class Tls {
    private static final String THROWAWAY_PASSWORD = "in-memory";

    private Tls() {}

    /** Like kubectl, and unlike fabric8, this trusts a cluster's authority instead of the system's, not beside them. */
    static TrustManager[] trust(Endpoint endpoint) {
        try {
            if (endpoint.insecure()) {
                return SSLUtils.trustManagers(null, null, true, null, null);
            }
            KeyStore store = null;
            if (endpoint.authority() != null) {
                store = KeyStore.getInstance("JKS");
                store.load(null, null);
                for (Certificate authority : certificates(endpoint.authority())) {
                    store.setCertificateEntry("authority-" + store.size(), authority);
                }
            }
            TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            factory.init(store);
            return factory.getTrustManagers();
        } catch (GeneralSecurityException | IOException e) {
            throw Failure.usage("the certificate authority is not a PEM certificate");
        }
    }

    static KeyManager[] keys(Login login) {
        if (login.certificate() == null || login.key() == null) {
            return new KeyManager[0];
        }
        try {
            String algorithm = certificates(login.certificate())
                    .iterator()
                    .next()
                    .getPublicKey()
                    .getAlgorithm();
            return SSLUtils.keyManagers(
                    stream(login.certificate()),
                    stream(login.key()),
                    algorithm,
                    THROWAWAY_PASSWORD,
                    null,
                    THROWAWAY_PASSWORD);
        } catch (GeneralSecurityException | IOException | RuntimeException e) {
            throw Failure.usage("the client certificate and key must be PEM, with an unencrypted RSA or EC key");
        }
    }

    private static Collection<? extends Certificate> certificates(String pem) throws GeneralSecurityException {
        Collection<? extends Certificate> certificates =
                CertificateFactory.getInstance("X.509").generateCertificates(stream(pem));
        if (certificates.isEmpty()) {
            throw new GeneralSecurityException("no certificate");
        }
        return certificates;
    }

    private static InputStream stream(String pem) {
        return new ByteArrayInputStream(pem.getBytes(StandardCharsets.UTF_8));
    }
}
