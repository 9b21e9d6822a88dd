package dev.secperm.offline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.secperm.harness.Json;
import dev.secperm.harness.Lane;
import dev.secperm.harness.Result;
import dev.secperm.harness.Settings;
import dev.secperm.harness.Shell;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Faults that a real API server cannot be made to show at a set moment, and those of the output. */
@ResourceLock(Lane.OFFLINE)
class FaultsIT {
    private static final String POD = """
        {metadata: {name: %s, namespace: n, uid: u}, spec: {containers: [{name: c, image: x}]}, status: {containerStatuses: [{name: c, state: {terminated: {exitCode: 1}}}]}}""";

    private final List<Long> secondPageAsked = new CopyOnWriteArrayList<>();

    enum Fault {
        THROTTLED,
        EXPIRED,
        EXPIRED_FOR_GOOD,
        RESTARTED,
        GONE
    }

    /** The fault strikes between the two pages of a list. Each pod is deleted before its log is read. */
    @ParameterizedTest
    @CsvSource({
        "THROTTLED, 0, ''",
        "EXPIRED, 0, ''",
        "RESTARTED, 0, ''",
        "EXPIRED_FOR_GOOD, 3, too old",
        "GONE, 3, cannot reach"
    })
    void aListEndsWholeOrInOneLine(Fault fault, int exit, String message) throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> answer(exchange, fault));
        server.start();
        try {
            Result result = Shell.inRoot()
                    .run(
                            Settings.product(),
                            "explain",
                            "pods",
                            "-A",
                            "-o",
                            "json",
                            "--token",
                            "hunter2",
                            "-s",
                            "http://127.0.0.1:" + server.getAddress().getPort())
                    .exits(exit);

            assertThat(result.err()).contains(message).hasLineCount(exit == 0 ? 0 : 1);
            assertThat(result.out() + result.err()).doesNotContain("hunter2");
            assertThat(
                            result.out().isEmpty()
                                    ? List.<String>of()
                                    : result.matchesSchema().texts(".workloads[].pods[]"))
                    .isEqualTo(exit == 0 ? List.of("first", "second") : List.of());
            if (fault == Fault.THROTTLED) {
                assertThat(Duration.ofNanos(secondPageAsked.get(1) - secondPageAsked.get(0)))
                        .as("the wait for Retry-After")
                        .isGreaterThan(Duration.ofMillis(900));
            }
        } finally {
            server.stop(0);
        }
    }

    @Test
    void aPatchWhoseReplyIsLostIsReportedAsMade() throws IOException {
        String deployment = """
            {apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: default, uid: u, resourceVersion: "%d"},
             spec: {selector: {matchLabels: {a: b}}, template: {spec: {volumes: [{name: v, secret: {secretName: s, defaultMode: %d}}],
               securityContext: {runAsUser: 1000, runAsGroup: 1000},
               containers: [{name: c, image: x, volumeMounts: [{name: v, mountPath: /v}]}]}}}}""";
        AtomicInteger writes = new AtomicInteger();
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            boolean patch = exchange.getRequestMethod().equals("PATCH");
            boolean write = patch && !exchange.getRequestURI().getQuery().contains("dryRun");
            if (exchange.getRequestURI().getPath().endsWith("/secrets/s")) {
                reply(exchange, 200, "{metadata: {name: s, namespace: default}, data: {key: eA==}}");
            } else if (!exchange.getRequestURI().getPath().endsWith("/deployments/web")) {
                reply(exchange, 404, "{message: not found}");
            } else if (write) {
                reply(exchange, writes.incrementAndGet() == 1 ? 502 : 409, "{message: no}");
            } else {
                reply(
                        exchange,
                        200,
                        patch || writes.get() > 0 ? deployment.formatted(2, 0444) : deployment.formatted(1, 444));
            }
        });
        server.start();
        try {
            Result result = Shell.inRoot()
                    .run(
                            Settings.product(),
                            "fix",
                            "deploy/web",
                            "--apply",
                            "--unsafe",
                            "-s",
                            "http://127.0.0.1:" + server.getAddress().getPort());

            assertThat(result.out()).as(result.err()).contains("web patched");
            assertThat(result.told("undo")).hasSize(1);
            assertThat(writes).hasValue(2);
        } finally {
            server.stop(0);
        }
    }

    @Test
    void aClosedPipeEndsTheCommandQuietly() {
        String many = IntStream.range(0, 600)
                .mapToObj(i -> "---\n{apiVersion: v1, kind: Pod, metadata: {name: p" + i
                        + "}, spec: {containers: [{name: c, image: x}]}}\n")
                .collect(Collectors.joining());

        Result result = Shell.inRoot()
                .reading(many)
                .run("bash", "-c", "set -o pipefail; \"$0\" explain -f - -o json | head -1", Settings.product());

        assertThat(result).isEqualTo(new Result(141, "{\n", ""));
    }

    @Test
    void aFullDiskIsAnErrorAndLeavesFilesAsTheyWere(@TempDir Path folder) throws IOException {
        String text =
                Files.readString(Settings.root().resolve("examples/decimal-mode.yaml")) + "# padding\n".repeat(20_000);
        Path file = Files.writeString(folder.resolve("app.yaml"), text);
        Shell shell = Shell.in(folder).with("LC_ALL", "C");

        assertThat(shell.run("sh", "-c", "\"$0\" explain -f app.yaml >/dev/full", Settings.product())
                        .exits(2)
                        .err())
                .isEqualTo("error: cannot write to standard output: no space left on device\n");
        assertThat(shell.run(
                                "bash",
                                "-c",
                                "trap '' XFSZ; ulimit -f 100; \"$0\" fix -f app.yaml --write",
                                Settings.product())
                        .exits(2)
                        .err())
                .endsWith("error: cannot write app.yaml: file too large\n");
        assertThat(file).hasContent(text);
        assertThat(folder.toFile().list()).hasSize(1);
    }

    private void answer(HttpExchange exchange, Fault fault) throws IOException {
        String query = String.valueOf(exchange.getRequestURI().getQuery());
        if (!exchange.getRequestURI().getPath().equals("/api/v1/pods")) {
            reply(exchange, 404, "{message: not found}");
        } else if (!query.contains("continue=")) {
            reply(exchange, 200, "{metadata: {continue: old}, items: [" + POD.formatted("first") + "]}");
        } else if (secondPageAsked.add(System.nanoTime()) && (secondPageAsked.size() == 1 || fault == Fault.GONE)) {
            strike(exchange, fault);
        } else {
            reply(
                    exchange,
                    200,
                    "{metadata: {}, items: ["
                            + (query.contains("continue=old") == (fault != Fault.EXPIRED)
                                    ? POD.formatted("second")
                                    : "")
                            + "]}");
        }
    }

    private static void strike(HttpExchange exchange, Fault fault) throws IOException {
        switch (fault) {
            case THROTTLED -> {
                exchange.getResponseHeaders().add("Retry-After", "1");
                reply(exchange, 429, "{message: too many requests}");
            }
            case EXPIRED -> reply(exchange, 410, "{message: too old, metadata: {continue: fresh}}");
            case EXPIRED_FOR_GOOD -> reply(exchange, 410, "{message: too old}");
            default -> exchange.close();
        }
    }

    private static void reply(HttpExchange exchange, int status, String yaml) throws IOException {
        byte[] body = Json.yaml(yaml).toString().getBytes(UTF_8);
        exchange.sendResponseHeaders(status, body.length);
        exchange.getResponseBody().write(body);
        exchange.close();
    }
}
