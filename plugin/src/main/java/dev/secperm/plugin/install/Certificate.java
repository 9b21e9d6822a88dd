package dev.secperm.plugin.install;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.SecureRandom;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Collection;
import java.util.Date;
import java.util.stream.Stream;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.jspecify.annotations.Nullable;

/**
 * The webhook's self-signed certificate, all in PEM.
 *
 * @param key null if the cluster's Secret stays as it is
 * @param trusted the certificates that the API server is to accept
 */
public record Certificate(String certificate, @Nullable String key, String trusted) {
    private static final Duration LIFETIME = Duration.ofDays(3650);
    private static final Duration RENEWAL = Duration.ofDays(90);
    private static final Duration CLOCK_SKEW = Duration.ofHours(1);
    private static final Duration HANDOVER = Duration.ofMinutes(10);

    /**
     * Keeps the installed certificate if it is still good, and otherwise makes a new one. Pods take a minute to see a new
     * Secret, so the API server must trust the old certificate too. After a recent rotation, all that it trusts now stays
     * trusted.
     */
    public static Certificate after(@Nullable String installed, String trustedNow, String serverName, boolean rotate) {
        String served =
                installed == null ? "" : isNew(installed) && trustedNow.contains(installed) ? trustedNow : installed;
        if (installed != null && !rotate && serves(installed, serverName)) {
            return new Certificate(installed, null, served);
        }
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
            generator.initialize(256);
            KeyPair keys = generator.generateKeyPair();
            BigInteger serial = new BigInteger(64, new SecureRandom());
            X500Name subject = new X500Name("CN=secperm-" + serial.toString(16));
            Instant now = Instant.now();
            String made = pem(
                    "CERTIFICATE",
                    new X509v3CertificateBuilder(
                                    subject,
                                    serial,
                                    Date.from(now.minus(CLOCK_SKEW)),
                                    Date.from(now.plus(LIFETIME)),
                                    subject,
                                    SubjectPublicKeyInfo.getInstance(
                                            keys.getPublic().getEncoded()))
                            .addExtension(
                                    Extension.subjectAlternativeName,
                                    false,
                                    new GeneralNames(new GeneralName(GeneralName.dNSName, serverName)))
                            .build(new JcaContentSignerBuilder("SHA256withECDSA").build(keys.getPrivate()))
                            .getEncoded());
            return new Certificate(made, pem("PRIVATE KEY", keys.getPrivate().getEncoded()), made + served);
        } catch (GeneralSecurityException | IOException | OperatorCreationException e) {
            throw new IllegalStateException(e);
        }
    }

    private static boolean isNew(String pem) {
        try {
            Instant made = parse(pem).getNotBefore().toInstant().plus(CLOCK_SKEW);
            return made.plus(HANDOVER).isAfter(Instant.now());
        } catch (GeneralSecurityException e) {
            return false;
        }
    }

    private static boolean serves(String pem, String serverName) {
        try {
            X509Certificate parsed = parse(pem);
            parsed.checkValidity(Date.from(Instant.now().plus(RENEWAL)));
            return Stream.ofNullable(parsed.getSubjectAlternativeNames())
                    .flatMap(Collection::stream)
                    .anyMatch(name -> name.contains(serverName));
        } catch (GeneralSecurityException e) {
            return false;
        }
    }

    /** When the first certificate of the text expires; null if it holds none. */
    static @Nullable Instant expiry(String pem) {
        try {
            return parse(pem).getNotAfter().toInstant();
        } catch (GeneralSecurityException e) {
            return null;
        }
    }

    private static X509Certificate parse(String pem) throws GeneralSecurityException {
        return (X509Certificate) CertificateFactory.getInstance("X.509")
                .generateCertificate(new ByteArrayInputStream(pem.getBytes(UTF_8)));
    }

    private static String pem(String label, byte[] der) {
        return "-----BEGIN " + label + "-----\n"
                + Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der) + "\n-----END " + label + "-----\n";
    }

    @Override
    public String toString() {
        return "Certificate";
    }
}
