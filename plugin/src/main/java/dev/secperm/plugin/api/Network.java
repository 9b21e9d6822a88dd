package dev.secperm.plugin.api;

import dev.secperm.plugin.host.Failure;
import dev.secperm.plugin.host.Host;
import dev.secperm.plugin.kubeconfig.Login;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.UnknownHostException;
import java.security.GeneralSecurityException;
import java.util.Objects;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import okhttp3.OkHttpClient;
import org.jspecify.annotations.Nullable;

/** What the clients of the cluster and of registries have in common. */
public final class Network {
    private Network() {}

    public static void route(OkHttpClient.Builder builder, @Nullable URI proxy) {
        builder.followRedirects(false).socketFactory(new NoDelaySockets());
        if (proxy == null) {
            builder.proxy(Proxy.NO_PROXY);
            return;
        }
        boolean socks = proxy.getScheme().startsWith("socks5");
        if ((!socks && !proxy.getScheme().equals("http"))
                || proxy.getHost() == null
                || (socks && proxy.getUserInfo() != null)) {
            throw Failure.usage("the proxy must be an http:// URL, or a socks5:// URL without a password");
        }
        int port = proxy.getPort() < 0 ? (socks ? 1080 : 80) : proxy.getPort();
        builder.proxy(
                new Proxy(socks ? Proxy.Type.SOCKS : Proxy.Type.HTTP, new InetSocketAddress(proxy.getHost(), port)));
        if (proxy.getUserInfo() != null) {
            builder.proxyAuthenticator((route, response) -> response.request().header("Proxy-Authorization") != null
                    ? null
                    : response.request()
                            .newBuilder()
                            .header("Proxy-Authorization", Login.basic(proxy.getUserInfo()))
                            .build());
        }
    }

    public static void trustSystem(OkHttpClient.Builder builder, Host host) throws IOException {
        try {
            TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            factory.init(SystemTrust.store(host));
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(new KeyManager[0], factory.getTrustManagers(), null);
            builder.sslSocketFactory(context.getSocketFactory(), (X509TrustManager) factory.getTrustManagers()[0]);
        } catch (GeneralSecurityException e) {
            throw new IOException(e);
        }
    }

    /** Why a request got no answer. */
    public static String reason(Throwable failure) {
        Throwable last = failure;
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            String message = Objects.toString(cause.getMessage(), "");
            if (cause instanceof TimeoutException || cause instanceof SocketTimeoutException) {
                return "no answer in time";
            } else if (cause instanceof UnknownHostException) {
                return "no such host";
            } else if (cause instanceof SSLException && message.contains("PKIX")) {
                return "its certificate has expired, or is not signed by a trusted authority";
            } else if (cause instanceof SSLException && message.contains("not verified")) {
                return "its certificate is for another name";
            }
            last = cause;
        }
        return Objects.requireNonNullElse(last.getMessage(), "the connection was closed")
                .lines()
                .findFirst()
                .orElse("");
    }
}
