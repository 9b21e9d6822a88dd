package dev.secperm.plugin.api;

import dev.secperm.plugin.host.Failure;
import dev.secperm.plugin.host.Host;
import dev.secperm.plugin.kubeconfig.Connection;
import dev.secperm.plugin.kubeconfig.Endpoint;
import io.fabric8.kubernetes.client.RequestConfigBuilder;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.okhttp.OkHttpClientFactory;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.logging.LogManager;
import okhttp3.Headers;
import okhttp3.OkHttpClient;
import okhttp3.Request;

/** Builds the fabric8 HTTP client for a connection, with none of fabric8's own configuration. */
final class Transport extends OkHttpClientFactory {
    private static final int CONNECT_SECONDS = 30;
    private static final int LONGEST_WAIT_SECONDS = 10;
    /** fabric8 retries on 429, 5xx and I/O errors, after 0.1, 0.2 and 0.4 seconds. */
    private static final int RETRIES = 3;

    private final Connection connection;

    private Transport(Connection connection) {
        this.connection = connection;
    }

    static HttpClient open(Connection connection, Host host) {
        // OkHttp logs to the terminal when it collects the socket of a finished exec. This removes that handler.
        LogManager.getLogManager().reset();
        Endpoint endpoint = connection.endpoint();
        HttpClient.Builder builder = new Transport(connection).newBuilder();
        builder.connectTimeout(CONNECT_SECONDS, TimeUnit.SECONDS);
        if (endpoint.secure()) {
            builder.sslContext(Tls.keys(connection.login()), Tls.trust(endpoint, host));
        }
        return builder.tag(new RequestConfigBuilder()
                        .withRequestRetryBackoffLimit(RETRIES)
                        .withRequestRetryBackoffInterval(100)
                        .build())
                .build();
    }

    @Override
    protected void additionalConfig(OkHttpClient.Builder builder) {
        Endpoint endpoint = connection.endpoint();
        Network.route(builder.readTimeout(Duration.ZERO), endpoint.proxy());
        Headers headers = headers();
        builder.addInterceptor(chain -> {
            Request request = chain.request();
            return heedRetryAfter(chain.proceed(request.newBuilder()
                    .headers(request.headers().newBuilder().addAll(headers).build())
                    .build()));
        });
        if (endpoint.secure()) {
            FirstConnection.share(builder);
            String serverName = Objects.requireNonNullElse(
                    endpoint.serverName(),
                    Objects.toString(endpoint.server().getHost(), "").replaceAll("[\\[\\]]", ""));
            OkHttpClient plain = builder.build();
            builder.hostnameVerifier((host, session) -> endpoint.insecure()
                    || plain.hostnameVerifier().verify(serverName.isEmpty() ? host : serverName, session));
            if (!serverName.isEmpty()) {
                builder.sslSocketFactory(
                        new NamedSockets(plain.sslSocketFactory(), serverName),
                        Objects.requireNonNull(plain.x509TrustManager()));
            }
        }
    }

    /** fabric8 would ask again at once, whatever the header says. */
    private static okhttp3.Response heedRetryAfter(okhttp3.Response response) throws IOException {
        String seconds = Objects.toString(response.header("Retry-After"), "");
        if (response.code() >= 429 && seconds.matches("[0-9]{1,9}")) {
            try {
                TimeUnit.SECONDS.sleep(Math.min(Long.parseLong(seconds), LONGEST_WAIT_SECONDS));
            } catch (InterruptedException e) {
                response.close();
                throw new InterruptedIOException();
            }
        }
        return response;
    }

    private Headers headers() {
        Headers.Builder headers = new Headers.Builder().add("User-Agent", "kubectl-secperm");
        String authorization = connection.login().authorization();
        if (authorization != null) {
            add(headers, "Authorization", authorization);
        }
        if (!connection.endpoint().compression()) {
            headers.add("Accept-Encoding", "identity");
        }
        connection.impersonation().forEach(header -> add(headers, header.getKey(), header.getValue()));
        return headers.build();
    }

    private static void add(Headers.Builder headers, String name, String value) {
        if (value.chars().anyMatch(Character::isISOControl)) {
            throw Failure.usage("the value for the " + name + " header holds a control character");
        }
        headers.addUnsafeNonAscii(name, value);
    }
}
