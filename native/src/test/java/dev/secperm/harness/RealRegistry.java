package dev.secperm.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;

/** Debian's docker-registry on loopback. */
public final class RealRegistry implements AutoCloseable {
    /** The bcrypt line of the user me with the password hunter2. */
    private static final String ACCOUNT = "me:$2b$04$E.wHqZADF/W0VWrNYJRtsOIKEUrv5GfSmdOnyt/FKXl9nXAU9BmgS";

    private final String host;
    private final Process process;
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    public RealRegistry(Path folder, boolean locked) throws IOException {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            host = "127.0.0.1:" + free.getLocalPort();
        }
        Path accounts = Files.writeString(folder.resolve("accounts"), ACCOUNT);
        Path settings = Files.writeString(
                folder.resolve("registry.yaml"),
                "{version: 0.1, storage: {filesystem: {rootdirectory: " + folder.resolve("store") + "}}, http: {addr: '"
                        + host + "'}" + (locked ? ", auth: {htpasswd: {realm: lab, path: " + accounts + "}}}" : "}"));
        Path log = folder.resolve("registry.log");
        process = new ProcessBuilder(
                        Settings.required("programs") + "/debian/usr/bin/docker-registry", "serve", settings.toString())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        Waiting.until(
                "the registry", () -> contentOf(log.toFile()).contains("listening on"), () -> contentOf(log.toFile()));
    }

    public String host() {
        return host;
    }

    /** The layout's names are tags of the repository. */
    public void push(OciLayout layout, String repository) throws IOException, InterruptedException {
        String base = "http://" + host + "/v2/" + repository;
        for (Map.Entry<String, byte[]> blob : layout.blobs().entrySet()) {
            if (new String(Arrays.copyOf(blob.getValue(), 16), UTF_8).startsWith("{\"schemaVersion")) {
                putManifest(base + "/manifests/" + blob.getKey(), blob.getValue());
            } else {
                String upload = send("POST", base + "/blobs/uploads/", "application/octet-stream", new byte[0])
                        .headers()
                        .firstValue("Location")
                        .orElseThrow();
                send("PUT", upload + "&digest=" + blob.getKey(), "application/octet-stream", blob.getValue());
            }
        }
        for (Map.Entry<String, ObjectNode> top : layout.tops().entrySet()) {
            putManifest(
                    base + "/manifests/" + top.getKey(),
                    layout.blobs().get(top.getValue().get("digest").asText()));
        }
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }

    private void putManifest(String url, byte[] manifest) throws IOException, InterruptedException {
        send(
                "PUT",
                url,
                Json.parse(new String(manifest, UTF_8)).get("mediaType").asText(),
                manifest);
    }

    private HttpResponse<String> send(String method, String url, String type, byte[] body)
            throws IOException, InterruptedException {
        HttpResponse<String> response = http.send(
                HttpRequest.newBuilder(URI.create(url))
                        .method(method, HttpRequest.BodyPublishers.ofByteArray(body))
                        .header("Content-Type", type)
                        .header("Authorization", "Basic bWU6aHVudGVyMg==")
                        .build(),
                HttpResponse.BodyHandlers.ofString());
        assertThat(response.statusCode()).as(response.body()).isBetween(201, 202);
        return response;
    }
}
