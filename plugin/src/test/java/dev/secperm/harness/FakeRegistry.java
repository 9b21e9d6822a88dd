package dev.secperm.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import javax.net.ssl.SSLContext;

/** Serves a layout on loopback under any repository, and misbehaves in ways that a real registry cannot be made to. */
public final class FakeRegistry implements AutoCloseable {
    private final OciLayout layout;
    private final HttpServer server;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<String> requests = new CopyOnWriteArrayList<>();
    private volatile Fault fault = exchange -> false;

    /** Returns whether it has answered. */
    public interface Fault {
        boolean answer(Exchange exchange) throws IOException, InterruptedException;
    }

    public record Exchange(HttpExchange http, String body) {
        public String path() {
            return http.getRequestURI().getPath();
        }

        public String authorization() {
            return Objects.toString(http.getRequestHeaders().getFirst("Authorization"), "");
        }

        public boolean send(int code, byte[] content, String... headers) throws IOException {
            for (int i = 0; i < headers.length; i += 2) {
                http.getResponseHeaders().add(headers[i], headers[i + 1]);
            }
            boolean bare = content.length == 0 || http.getRequestMethod().equals("HEAD");
            http.sendResponseHeaders(code, bare ? -1 : content.length);
            http.getResponseBody().write(content, 0, bare ? 0 : content.length);
            return true;
        }

        public boolean send(int code, String content, String... headers) throws IOException {
            return send(code, content.getBytes(UTF_8), headers);
        }
    }

    public FakeRegistry(OciLayout layout) throws IOException {
        this(layout, null);
    }

    public FakeRegistry(OciLayout layout, SSLContext tls) throws IOException {
        InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        this.layout = layout;
        this.server = tls == null ? HttpServer.create(address, 0) : HttpsServer.create(address, 0);
        if (server instanceof HttpsServer secure) {
            secure.setHttpsConfigurator(new HttpsConfigurator(tls));
        }
        server.createContext("/", this::serve);
        server.setExecutor(threads);
        server.start();
    }

    public String host() {
        return "127.0.0.1:" + server.getAddress().getPort();
    }

    public void misbehave(Fault how) {
        fault = how;
    }

    /** Each as {@code METHOD URI AUTHORIZATION BODY}. */
    public List<String> requests() {
        return requests;
    }

    @Override
    public void close() {
        threads.shutdownNow();
        server.stop(0);
    }

    private void serve(HttpExchange http) throws IOException {
        try (http) {
            Exchange exchange =
                    new Exchange(http, new String(http.getRequestBody().readAllBytes(), UTF_8));
            requests.add(String.join(
                            " ",
                            http.getRequestMethod(),
                            http.getRequestURI().toString(),
                            exchange.authorization(),
                            exchange.body())
                    .strip());
            if (!fault.answer(exchange)) {
                String last = exchange.path().substring(exchange.path().lastIndexOf('/') + 1);
                String digest = layout.tops().containsKey(last)
                        ? layout.tops().get(last).get("digest").asText()
                        : last;
                exchange.send(
                        layout.blobs().containsKey(digest) ? 200 : 404,
                        layout.blobs().getOrDefault(digest, new byte[0]),
                        "Docker-Content-Digest",
                        digest);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
