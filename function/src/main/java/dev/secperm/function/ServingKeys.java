package dev.secperm.function;

import java.net.Socket;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.X509ExtendedKeyManager;
import org.jspecify.annotations.Nullable;

/**
 * The server's key and certificate, which can be replaced while it serves. A handshake chooses an alias and then asks for each of
 * the two, so the alias names its version.
 */
final class ServingKeys extends X509ExtendedKeyManager {
    private final List<X509ExtendedKeyManager> versions = new CopyOnWriteArrayList<>();

    ServingKeys(X509ExtendedKeyManager first) {
        versions.add(first);
    }

    void replace(X509ExtendedKeyManager next) {
        versions.add(next);
    }

    @Override
    public @Nullable String chooseEngineServerAlias(String keyType, Principal @Nullable [] issuers, SSLEngine engine) {
        int newest = versions.size() - 1;
        String alias = versions.get(newest).chooseEngineServerAlias(keyType, issuers, engine);
        return alias == null ? null : newest + ":" + alias;
    }

    @Override
    public X509Certificate[] getCertificateChain(String alias) {
        String[] parts = alias.split(":", 2);
        return versions.get(Integer.parseInt(parts[0])).getCertificateChain(parts[1]);
    }

    @Override
    public PrivateKey getPrivateKey(String alias) {
        String[] parts = alias.split(":", 2);
        return versions.get(Integer.parseInt(parts[0])).getPrivateKey(parts[1]);
    }

    // Netty serves through an SSLEngine, and the function is no TLS client.

    @Override
    public @Nullable String chooseServerAlias(String keyType, Principal @Nullable [] issuers, Socket socket) {
        return null;
    }

    @Override
    public String @Nullable [] getServerAliases(String keyType, Principal @Nullable [] issuers) {
        return null;
    }

    @Override
    public @Nullable String chooseClientAlias(String[] keyTypes, Principal @Nullable [] issuers, Socket socket) {
        return null;
    }

    @Override
    public String @Nullable [] getClientAliases(String keyType, Principal @Nullable [] issuers) {
        return null;
    }
}
