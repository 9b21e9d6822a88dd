package dev.secperm.plugin.api;

import dev.secperm.plugin.host.Host;
import dev.secperm.plugin.kubeconfig.Connection;
import dev.secperm.plugin.kubeconfig.Login;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** The HTTP client for the present credentials. A credential command is run again when they have expired or are refused. */
final class Session implements AutoCloseable {
    private static final int UNAUTHORIZED = 401;

    private record Client(HttpClient http, Login login, boolean expiredWhenIssued) {}

    private final Connection connection;
    private final Host host;
    private final List<HttpClient> opened = new ArrayList<>();
    private Client current;

    Session(Connection connection, Host host) {
        this.connection = connection;
        this.host = host;
        this.current = open(connection.login());
    }

    synchronized HttpClient http() {
        Login.Renewal renewal = current.login.renewal();
        return renewal != null
                        && !current.expiredWhenIssued
                        && renewal.expires().isBefore(Instant.now())
                ? renewed(current.http)
                : current.http;
    }

    /** A refused request was not carried out, so it is safe to send once more. */
    CompletableFuture<HttpResponse<byte[]>> send(Function<HttpClient, HttpRequest> request) {
        HttpClient first = http();
        return first.sendAsync(request.apply(first), byte[].class).thenCompose(response -> {
            if (response.code() != UNAUTHORIZED || connection.login().renewal() == null) {
                return CompletableFuture.completedFuture(response);
            }
            HttpClient second = renewed(first);
            return second.sendAsync(request.apply(second), byte[].class);
        });
    }

    /** Requests that are refused side by side share one new login. */
    private synchronized HttpClient renewed(HttpClient stale) {
        if (current.http == stale) {
            current =
                    open(Objects.requireNonNull(current.login.renewal()).next().get());
        }
        return current.http;
    }

    private Client open(Login login) {
        HttpClient http = Transport.open(
                new Connection(
                        connection.endpoint(),
                        login,
                        connection.impersonation(),
                        connection.namespace(),
                        connection.timeout(),
                        connection.flags()),
                host);
        opened.add(http);
        return new Client(
                http,
                login,
                login.renewal() != null && login.renewal().expires().isBefore(Instant.now()));
    }

    @Override
    public synchronized void close() {
        opened.forEach(HttpClient::close);
    }
}
