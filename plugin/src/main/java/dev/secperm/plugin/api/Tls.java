package dev.secperm.plugin.api;

import dev.secperm.plugin.host.Failure;
import dev.secperm.plugin.host.Host;
import dev.secperm.plugin.kubeconfig.Endpoint;
import dev.secperm.plugin.kubeconfig.Login;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Collection;
import java.util.List;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;

/** Turns a kubeconfig's certificates into Java's trust and key managers. */
final class Tls {
    private static final char[] THROWAWAY_PASSWORD = "in-memory".toCharArray();

    private Tls() {}

    /** Like kubectl, this trusts a cluster's authority instead of the system's, not beside them. */
    static TrustManager[] trust(Endpoint endpoint, Host host) {
        try {
            if (endpoint.insecure()) {
                return new TrustManager[] {new TrustAnyServer()};
            }
            TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            factory.init(
                    endpoint.authority() == null
                            ? SystemTrust.store(host)
                            : SystemTrust.storeOf(certificates(endpoint.authority())));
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
            Certificate[] chain = certificates(login.certificate()).toArray(Certificate[]::new);
            KeyStore store = SystemTrust.storeOf(List.of());
            store.setKeyEntry(
                    "client",
                    KeyFactory.getInstance(chain[0].getPublicKey().getAlgorithm())
                            .generatePrivate(new PKCS8EncodedKeySpec(
                                    privateKey(login.key()).getEncoded())),
                    THROWAWAY_PASSWORD,
                    chain);
            KeyManagerFactory factory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            factory.init(store, THROWAWAY_PASSWORD);
            return factory.getKeyManagers();
        } catch (GeneralSecurityException | IOException | RuntimeException e) {
            throw Failure.usage(
                    "the client certificate and key must be PEM, with an unencrypted RSA, EC or Ed25519 key");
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

    /** The key may follow other blocks, such as the parameters of its curve. */
    private static PrivateKeyInfo privateKey(String pem) throws IOException {
        try (PEMParser parser = new PEMParser(new StringReader(pem))) {
            for (Object block = parser.readObject(); block != null; block = parser.readObject()) {
                if (block instanceof PEMKeyPair pair) {
                    return pair.getPrivateKeyInfo();
                } else if (block instanceof PrivateKeyInfo key) {
                    return key;
                }
            }
        }
        throw new IOException("no key");
    }

    /** For {@code insecure-skip-tls-verify}. */
    private static final class TrustAnyServer implements X509TrustManager {
        @Override
        public void checkClientTrusted(X509Certificate[] chain, String type) throws CertificateException {
            throw new CertificateException("secperm serves no clients");
        }

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String type) {}

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return new X509Certificate[0];
        }
    }
}
