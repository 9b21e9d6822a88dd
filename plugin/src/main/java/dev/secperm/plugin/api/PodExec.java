package dev.secperm.plugin.api;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.JsonReader;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.ObjectRef;
import dev.secperm.snapshot.Query;
import io.fabric8.kubernetes.client.http.WebSocket;
import io.fabric8.kubernetes.client.http.WebSocketHandshakeException;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;

/** Runs one command in a container. Its words are passed as arguments; no shell sees them. */
public final class PodExec implements WebSocket.Listener {
    private static final String PROTOCOL = "v4.channel.k8s.io";
    private static final int STDOUT = 1;
    private static final int STATUS = 3;
    private static final int LONGEST_OUTPUT = 1 << 20;
    /** A stat on a dead network mount never returns. */
    private static final Duration USUAL_TIMEOUT = Duration.ofSeconds(20);

    public sealed interface Result {
        /** The command ran, though it may have failed in part. */
        record Ran(String output, boolean succeeded) implements Result {}

        record NoSuchTool() implements Result {}

        record Refused(String reason) implements Result {}
    }

    private final ByteArrayOutputStream output = new ByteArrayOutputStream();
    private final ByteArrayOutputStream status = new ByteArrayOutputStream();
    private final CompletableFuture<Void> closed = new CompletableFuture<>();

    private PodExec() {}

    public static Result run(ApiClient api, ObjectRef pod, String container, List<String> command) {
        ApiPath path = ApiPath.of(Query.one(Kind.POD, pod.namespace(), pod.name()))
                .child("exec")
                .with("container", container)
                .with("stdout", "true");
        for (String word : command) {
            path = path.with("command", word);
        }
        PodExec exec = new PodExec();
        Duration timeout = api.timeout().isZero() ? USUAL_TIMEOUT : api.timeout();
        try {
            api.upgrade(path, PROTOCOL, exec)
                    .thenCompose(socket -> exec.closed)
                    .orTimeout(timeout.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
        } catch (CompletionException e) {
            boolean forbidden = e.getCause() instanceof WebSocketHandshakeException refused
                    && refused.getResponse().code() == 403;
            return new Result.Refused(
                    forbidden ? "you may not exec into it" + missingVerbs(api, pod) : Network.reason(e));
        }
        return exec.result();
    }

    @Override
    public void onMessage(WebSocket socket, ByteBuffer message) {
        int channel = message.hasRemaining() ? message.get() : -1;
        byte[] bytes = new byte[message.remaining()];
        message.get(bytes);
        if (channel == STATUS) {
            status.writeBytes(bytes);
        } else if (channel == STDOUT && output.size() < LONGEST_OUTPUT) {
            output.writeBytes(bytes);
        }
        socket.request();
    }

    @Override
    public void onClose(WebSocket socket, int code, String reason) {
        closed.complete(null);
    }

    @Override
    public void onError(WebSocket socket, Throwable error) {
        // Once the status is in, it does not matter how the server hangs up.
        if (status.size() > 0) {
            closed.complete(null);
        } else {
            closed.completeExceptionally(error);
        }
    }

    private Result result() {
        if (status.size() == 0) {
            return new Result.Refused("the command's stream ended early");
        }
        Mapping outcome = JsonReader.object(status.toByteArray());
        String message = outcome.text("message", "");
        // CRI-O reports a missing executable as exit code 127 or 255, containerd as an error of its own.
        if (message.contains("executable file not found")
                || message.matches("(?s).*exit (code|status) (126|127|255)\\b.*")) {
            return new Result.NoSuchTool();
        }
        boolean succeeded = outcome.text("status", "").equals("Success");
        return succeeded || outcome.text("reason", "").equals("NonZeroExitCode")
                ? new Result.Ran(output.toString(StandardCharsets.UTF_8), succeeded)
                : new Result.Refused(message);
    }

    /** A WebSocket starts as a GET, so it needs the verb {@code get}, while kubectl's older protocol needs only {@code create}. */
    private static String missingVerbs(ApiClient api, ObjectRef pod) {
        String version = "authorization.k8s.io/v1";
        List<String> missing = Lists.filter(
                List.of("get", "create"),
                verb -> !api.await(api.ask(
                                ApiPath.collection(version, "", "selfsubjectaccessreviews"),
                                Nodes.mapping(
                                        "apiVersion",
                                        version,
                                        "kind",
                                        "SelfSubjectAccessReview",
                                        "spec",
                                        Nodes.mapping(
                                                "resourceAttributes",
                                                Nodes.mapping(
                                                        "verb",
                                                        verb,
                                                        "resource",
                                                        "pods",
                                                        "subresource",
                                                        "exec",
                                                        "name",
                                                        pod.name(),
                                                        "namespace",
                                                        pod.namespace())))))
                        .body()
                        .mapping("status")
                        .isTrue("allowed"));
        return missing.isEmpty() ? "" : " without `" + String.join("` and `", missing) + "` on pods/exec";
    }
}
