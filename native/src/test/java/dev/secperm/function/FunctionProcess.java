package dev.secperm.function;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.secperm.harness.Json;
import dev.secperm.harness.Result;
import dev.secperm.harness.Settings;
import dev.secperm.harness.Waiting;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A running server on loopback: the function on the JVM or as a binary, or the benchmark's peer. */
public final class FunctionProcess implements AutoCloseable {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private final Process process;
    private final String address;
    private final Path log = Files.createTempFile("secperm-function", ".log");

    public FunctionProcess(List<String> command, String address, Map<String, String> env) throws IOException {
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
        builder.environment().put("KUBECONFIG", "/dev/null");
        builder.environment().putAll(env);
        this.address = address;
        this.process = builder.start();
    }

    /** The command of each build that exists. */
    public static Stream<List<String>> builds() {
        return Stream.concat(
                Stream.of(List.of(
                        System.getProperty("java.home") + "/bin/java",
                        "-XX:TieredStopAtLevel=1",
                        "-jar",
                        Settings.root()
                                .resolve("function/target/quarkus-app/quarkus-run.jar")
                                .toString())),
                Settings.optional("function").stream().map(List::of));
    }

    public static FunctionProcess start(List<String> build, Map<String, String> more) throws IOException {
        Map<String, String> env = new HashMap<>(
                Map.of("PORT", String.valueOf(freePort()), "QUARKUS_HTTP_HOST", "127.0.0.1", "SECPERM_DRAIN", "1s"));
        env.putAll(more);
        return new FunctionProcess(build, "http://" + env.get("QUARKUS_HTTP_HOST") + ":" + env.get("PORT"), env);
    }

    public static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    public static ObjectNode review(JsonNode object) {
        ObjectNode review = Json.yaml(
                "{apiVersion: admission.k8s.io/v1, kind: AdmissionReview, request: {uid: '7', operation: CREATE, namespace: default, userInfo: {username: admin}}}");
        review.withObject("/request").set("object", object);
        return review;
    }

    public FunctionProcess ready() {
        Waiting.until("the function to be ready", () -> get("/q/health/ready").exit() == 200, this::log);
        return this;
    }

    /** The status stands in the exit code, and is 0 if there was no answer. */
    public Result get(String path) {
        return send(HttpRequest.newBuilder(URI.create(address + path)));
    }

    public Result post(String path, Object body) {
        return send(HttpRequest.newBuilder(URI.create(address + path))
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(body.toString())));
    }

    public JsonNode response(String path, JsonNode object) {
        return post(path, review(object)).exits(200).json().get("response");
    }

    public String address() {
        return address;
    }

    public long pid() {
        return process.pid();
    }

    public String log() {
        try {
            return Files.readString(log);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Sends SIGTERM and waits for the end. */
    public void stop() {
        process.destroy();
        process.onExit().join();
    }

    @Override
    public void close() throws IOException {
        process.destroyForcibly().onExit().join();
        Files.deleteIfExists(log);
    }

    private static Result send(HttpRequest.Builder request) {
        try {
            HttpResponse<String> response = HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
            return new Result(response.statusCode(), response.body(), "");
        } catch (IOException | InterruptedException e) {
            return new Result(0, "", e.toString());
        }
    }
}
