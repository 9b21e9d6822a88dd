package dev.secperm.plugin.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.JsonReader;
import dev.secperm.manifest.JsonWriter;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Node;
import dev.secperm.plugin.host.Failure;
import dev.secperm.plugin.host.Host;
import dev.secperm.plugin.kubeconfig.Connection;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.http.WebSocket;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** Sends requests to the API server. A method that returns a future does not wait, so several requests can run at once. */
public final class ApiClient implements AutoCloseable {
    public static final String OBJECTS = "application/json";
    public static final String NAMES_ONLY =
            "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json";
    private static final String FIELD_MANAGER = "secperm";

    /** A log comes from the node, which may be the very thing that is down. */
    private static final Duration LOG_PATIENCE = Duration.ofSeconds(5);

    private final Connection connection;
    private final Session session;

    public ApiClient(Connection connection, Host host) {
        this.connection = connection;
        this.session = new Session(connection, host);
    }

    public String namespace() {
        return connection.namespace();
    }

    public CompletableFuture<Reply> start(ApiPath path, String accept) {
        return get(path, accept).thenApply(ApiClient::reply);
    }

    CompletableFuture<HttpResponse<byte[]>> get(ApiPath path, String accept) {
        return send(request -> request.uri(uri(path)).header("Accept", accept));
    }

    /** A plain-text answer, such as a log; empty if there is none. */
    public CompletableFuture<String> text(ApiPath path) {
        return get(path, "*/*")
                .thenApply(response -> response.isSuccessful() ? new String(response.body(), UTF_8) : "")
                .completeOnTimeout("", LOG_PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
                .exceptionally(failure -> "");
    }

    /** Posts a review, which the server answers and never stores. */
    public CompletableFuture<Reply> ask(ApiPath path, Mapping review) {
        return send("POST", path, OBJECTS, review);
    }

    public Reply dryRun(String method, ApiPath path, String contentType, Node body) {
        return write(method, path.with("dryRun", "All"), contentType, body);
    }

    /** A reply with the warnings that came with it. */
    public record Warned(Reply reply, List<String> warnings) {}

    public Warned dryRunWithWarnings(ApiPath collection, Node body) {
        HttpResponse<byte[]> response = join(send(request -> request.uri(uri(collection.with("dryRun", "All")))
                .header("Accept", OBJECTS)
                .method("POST", OBJECTS, JsonWriter.text(body))));
        return new Warned(
                authenticated(reply(response)),
                Lists.map(
                        response.headers("Warning"),
                        header -> header.replaceFirst("^[0-9]+ \\S+ \"(.*)\"$", "$1")
                                .replaceAll("\\\\(.)", "$1")));
    }

    public Reply write(String method, ApiPath path, String contentType, Node body) {
        return await(send(method, path.with("fieldManager", FIELD_MANAGER), contentType, body));
    }

    /** The flags that a suggested kubectl command needs to reach this same cluster. */
    public List<String> identityFlags() {
        return connection.flags();
    }

    private CompletableFuture<Reply> send(String method, ApiPath path, String contentType, Node body) {
        return send(request -> request.uri(uri(path))
                        .header("Accept", OBJECTS)
                        .method(method, contentType, JsonWriter.text(body)))
                .thenApply(ApiClient::reply);
    }

    private CompletableFuture<HttpResponse<byte[]>> send(UnaryOperator<HttpRequest.Builder> request) {
        CompletableFuture<HttpResponse<byte[]>> reply =
                session.send(http -> request.apply(http.newHttpRequestBuilder()).build());
        return connection.timeout().isZero()
                ? reply
                : reply.orTimeout(connection.timeout().toMillis(), TimeUnit.MILLISECONDS);
    }

    /** Waits for a reply. No reply at all, or refused credentials, end the command. */
    public Reply await(CompletableFuture<Reply> started) {
        return authenticated(join(started));
    }

    <T> T join(CompletableFuture<T> started) {
        try {
            return started.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof Failure failure
                    ? failure
                    : Failure.cluster("cannot reach " + address() + ": " + Network.reason(e));
        }
    }

    Reply authenticated(Reply reply) {
        if (reply.code() == 401) {
            throw Failure.cluster(address() + " refused the credentials; log in again, or check the kubeconfig's user");
        }
        return reply;
    }

    /** Hands over each item of a list, page by page, and returns the last reply. */
    public Reply list(ApiPath path, String accept, Consumer<Mapping> items) {
        return startList(path, accept).drain(items);
    }

    public Listing startList(ApiPath path, String accept) {
        return new Listing(this, path, accept);
    }

    CompletableFuture<WebSocket> upgrade(ApiPath path, String protocol, WebSocket.Listener listener) {
        return session.http()
                .newWebSocketBuilder()
                .uri(uri(path))
                .subprotocol(protocol)
                .buildAsync(listener);
    }

    Duration timeout() {
        return connection.timeout();
    }

    @Override
    public void close() {
        session.close();
    }

    private URI uri(ApiPath path) {
        return URI.create(connection.endpoint().server() + path.text());
    }

    /** The server without any password in its URL. */
    private String address() {
        String server = connection.endpoint().server().toString().replaceFirst("//[^/]*@", "//");
        URI proxy = connection.endpoint().proxy();
        return proxy == null ? server : server + " through the proxy " + proxy.getHost();
    }

    private static Reply reply(HttpResponse<byte[]> response) {
        try {
            return new Reply(response.code(), JsonReader.object(response.body()));
        } catch (BadInputException e) {
            return new Reply(response.code(), Mapping.EMPTY);
        }
    }
}
