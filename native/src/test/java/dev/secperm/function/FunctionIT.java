package dev.secperm.function;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpServer;
import dev.secperm.harness.Json;
import dev.secperm.harness.Lane;
import dev.secperm.harness.Result;
import dev.secperm.harness.Settings;
import dev.secperm.harness.Shell;
import dev.secperm.harness.Waiting;
import dev.secperm.kubelet.PodGenerator;
import io.fabric8.zjsonpatch.JsonPatch;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** The function with its policies in a folder. */
@ParameterizedClass
@MethodSource("dev.secperm.function.FunctionProcess#builds")
@ResourceLock(Lane.OFFLINE)
class FunctionIT {
    private static final String POLICY =
            "{apiVersion: secperm.dev/v1alpha1, kind: IdentityPolicy, metadata: {name: groups}, spec: {fsGroup: {rule: MustRunAs, ranges: [{min: %d, max: 2000}]}}}";
    private static final String MONGO = """
        {apiVersion: v1, kind: Pod, metadata: {name: db}, future: [kept], spec: {securityContext: {runAsUser: 0},
         containers: [{name: db, image: x, imagePullPolicy: Never, command: [mongod, --keyFile, /k/key], env: [{name: A, value: hunter2}], volumeMounts: [{name: k, mountPath: /k}]}],
         volumes: [{name: k, secret: {secretName: k, defaultMode: 256}}, {name: typo, configMap: {name: c, defaultMode: 440}}]}}""";

    private final List<String> build;

    @TempDir
    Path folder;

    FunctionIT(List<String> build) {
        this.build = build;
    }

    @Test
    void patchesOnceAndWarnsOfEachThingFromOneCall() throws IOException {
        Files.writeString(folder.resolve("policy.yaml"), POLICY.formatted(1000));
        try (FunctionProcess function = start()) {
            JsonNode first = function.response("/mutate", Json.yaml(MONGO));
            JsonNode patched = patched(Json.yaml(MONGO), first);

            assertThat(Json.texts(patch(first), ".[].path"))
                    .containsExactly("/metadata/annotations", "/spec/securityContext/fsGroup");
            assertThat(Json.texts(first, ".warnings[]"))
                    .singleElement()
                    .asString()
                    .hasSizeLessThanOrEqualTo(256)
                    .contains(
                            "/k/key is 0440, not 0400",
                            "mongod will not start",
                            "kubectl secperm explain pod/db -n default");
            assertThat(function.response("/mutate", patched).has("patch")).isFalse();
            assertThat(Json.texts(function.response("/validate", patched), ".allowed, .warnings[]"))
                    .hasSize(2)
                    .startsWith("true")
                    .last()
                    .asString()
                    .contains("mode-decimal");
            assertThat(function.log())
                    .contains("changed Pod default/db by IdentityPolicy groups")
                    .doesNotContain("hunter2");

            ObjectNode update = FunctionProcess.review(Json.yaml(MONGO));
            update.withObject("/request").put("operation", "UPDATE").set("oldObject", Json.yaml(MONGO));
            assertThat(function.post("/mutate", update).texts(".response | keys[]"))
                    .containsExactly("allowed", "uid");
            answersBadInputPlainly(function);
        }
    }

    @Test
    void reloadsTheFolderAndKeepsTheLastGoodVersion() throws IOException {
        Path file = Files.writeString(folder.resolve("policy.yaml"), POLICY.formatted(1000));
        try (FunctionProcess function = start()) {
            Supplier<Integer> fsGroup = () -> patched(Json.yaml(MONGO), function.response("/mutate", Json.yaml(MONGO)))
                    .at("/spec/securityContext/fsGroup")
                    .asInt();

            Files.writeString(file, POLICY.formatted(1500));
            Waiting.until("the new range", () -> fsGroup.get() == 1500, function::log);
            Files.writeString(file, POLICY.formatted(9000));
            Waiting.until(
                    "the complaint",
                    () -> function.get("/q/metrics").out().contains("secperm_policies{state=\"invalid\"} 1"),
                    function::log);

            assertThat(fsGroup.get()).isEqualTo(1500);
            assertThat(function.log()).contains("stays as it was", "min <= max");
        }
    }

    @Test
    void repairsAsAdmitDoesAndOnlyOnce() throws IOException {
        Files.writeString(
                folder.resolve("policy.yaml"),
                POLICY.formatted(1000).replace("spec: {", "spec: {onBreakage: Repair, "));
        ObjectNode pod = Json.yaml(MONGO);
        try (FunctionProcess function = start()) {
            JsonNode first = function.response("/mutate", pod);
            ObjectNode repaired = patched(pod, first);

            assertThat(Json.texts(first, ".warnings[]"))
                    .singleElement()
                    .asString()
                    .contains("no longer rotates");
            assertThat(function.response("/mutate", repaired).has("patch")).isFalse();
            assertThat(Json.texts(function.response("/validate", repaired), ".warnings[]"))
                    .singleElement()
                    .asString()
                    .contains("mode-decimal");
            assertThat(repaired.at("/metadata/annotations/secperm.dev~1changes").asText())
                    .contains("/spec/initContainers/0/name", "/fsGroup");
            assertThat(Shell.in(folder)
                            .reading(pod)
                            .secperm("admit", "-f", "-", "--given", ".", "-o", "json")
                            .json()
                            .at("/items/0/spec"))
                    .isEqualTo(repaired.get("spec"));
        }
    }

    @Test
    void aPodThatIsTooLargeIsPolicedAndNotJudged() throws IOException {
        Path policy = Files.writeString(folder.resolve("policy.yaml"), POLICY.formatted(1000));
        try (FunctionProcess function = start()) {
            List<JsonNode> answers = IntStream.range(0, 4)
                    .parallel()
                    .mapToObj(i -> function.response("/mutate", costlyPod()))
                    .toList();

            assertThat(answers).allSatisfy(answer -> {
                assertThat(patch(answer).toString()).contains("fsGroup");
                assertThat(Json.texts(answer, ".warnings[]"))
                        .singleElement()
                        .asString()
                        .contains("files were not judged");
            });
            Files.writeString(policy, POLICY.formatted(1000).replace("spec: {", "spec: {onBreakage: Deny, "));
            Waiting.until(
                    "Deny",
                    () -> function.response("/mutate", costlyPod())
                            .at("/status/message")
                            .asText()
                            .contains("too large"),
                    function::log);
        }
    }

    /** Each of its mounts holds another, so that no two show the same files. */
    private static ObjectNode costlyPod() {
        ObjectNode pod = Json.yaml(
                "{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c, image: x}], volumes: [{name: k, secret: {secretName: k}}]}}");
        for (int i = 0; i < 900; i++) {
            pod.withArray("/spec/containers/0/volumeMounts")
                    .addObject()
                    .put("name", "k")
                    .put("mountPath", "/k" + i / 2 + (i % 2 == 0 ? "" : "/in"));
            pod.withArray("/spec/volumes/0/secret/items")
                    .addObject()
                    .put("key", "k" + i)
                    .put("path", "f" + i);
        }
        return pod;
    }

    @Test
    void aClientThatHangsUpIsNoFault() throws IOException {
        try (FunctionProcess function = start()) {
            String whole = FunctionProcess.review(costlyPod()).toString();
            for (String sent : List.of("{", whole.substring(0, 1000), whole)) {
                try (Socket socket = new Socket(
                        InetAddress.getLoopbackAddress(),
                        URI.create(function.address()).getPort())) {
                    socket.setSoLinger(sent.length() > 1, 0);
                    socket.getOutputStream()
                            .write(("POST /validate HTTP/1.1\r\nHost: x\r\nContent-Length: "
                                            + (sent.length() > 1 ? whole.length() : 99) + "\r\n\r\n" + sent)
                                    .getBytes(UTF_8));
                }
            }

            assertThat(function.response("/validate", costlyPod())
                            .get("allowed")
                            .asBoolean())
                    .isTrue();
            assertThat(function.log()).doesNotContain("a fault", "ERROR");
            assertThat(function.get("/q/metrics").out()).doesNotContain("code=\"500\"");
        }
    }

    @Test
    void aReviewOverTlsGoesThroughQueueProxyOrElseAroundIt() throws IOException {
        Shell shell = Shell.in(folder);
        shell.run(
                        "sh",
                        "-c",
                        "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=hook -addext subjectAltName=IP:127.0.0.1 -keyout tls.key -out tls.crt")
                .exits(0);
        Files.writeString(folder.resolve("policy.yaml"), POLICY.formatted(1000));
        int tlsPort = FunctionProcess.freePort();
        AtomicInteger hops = new AtomicInteger();
        HttpServer proxy = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        Supplier<String> call = () -> shell.reading(FunctionProcess.review(Json.yaml(MONGO)))
                .run(
                        "curl",
                        "-sf",
                        "--retry",
                        "3",
                        "--retry-connrefused",
                        "--noproxy",
                        "*",
                        "--cacert",
                        "tls.crt",
                        "--data-binary",
                        "@-",
                        "-H",
                        "Content-Type: application/json",
                        "https://127.0.0.1:" + tlsPort + "/mutate?timeout=3s")
                .exits(0)
                .out();
        try (FunctionProcess function = FunctionProcess.start(
                        build,
                        Map.of(
                                "SECPERM_POLICY_DIR",
                                folder.toString(),
                                "SECPERM_TLS_DIR",
                                folder.toString(),
                                "SECPERM_TLS_PORT",
                                String.valueOf(tlsPort),
                                "SECPERM_QUEUE_PROXY_PORT",
                                String.valueOf(proxy.getAddress().getPort())))
                .ready()) {
            String direct = function.post("/mutate", FunctionProcess.review(Json.yaml(MONGO)))
                    .out();
            proxy.createContext("/", exchange -> {
                hops.incrementAndGet();
                String answer = function.post(
                                exchange.getRequestURI().getPath(),
                                new String(exchange.getRequestBody().readAllBytes(), UTF_8))
                        .out();
                exchange.sendResponseHeaders(200, 0);
                exchange.getResponseBody().write(answer.getBytes(UTF_8));
                exchange.close();
            });
            proxy.start();

            assertThat(call.get()).isEqualTo(direct).contains("patch");
            proxy.stop(0);
            assertThat(call.get()).isEqualTo(direct);
            assertThat(hops).hasValue(1);
        }
    }

    @Test
    void isNotReadyAndFailsCallsUntilPoliciesAreLoaded() throws IOException {
        try (FunctionProcess function = FunctionProcess.start(
                build, Map.of("SECPERM_POLICY_DIR", folder.resolve("absent").toString()))) {
            Waiting.until("the port", () -> function.get("/q/health/live").exit() == 200, function::log);

            function.get("/q/health/ready").exits(503);
            function.post("/mutate", FunctionProcess.review(Json.yaml(MONGO))).exits(503);
        }
    }

    @Test
    void givesWhatAdmitGivesForSeededObjectsAndPolicies() throws IOException {
        Random random = new Random(Long.parseLong(Settings.required("seed")));
        List<ObjectNode> policies = new ArrayList<>();
        for (int i = 0; i < 12; i++) {
            policies.add(Json.yaml(randomPolicy(random, i)));
        }
        Files.writeString(folder.resolve("policies.json"), Json.list(policies).toString());
        PodGenerator generator = new PodGenerator(random.nextLong());
        List<ObjectNode> pods =
                IntStream.range(0, 150).mapToObj(i -> generator.pod("p" + i)).toList();
        pods.forEach(pod -> pod.withObject("/metadata/labels").put("team", "t" + random.nextInt(6)));
        Result admit = Shell.in(folder)
                .reading(Json.list(pods))
                .secperm("admit", "-f", "-", "--given", ".", "--actor", "admin", "-o", "json");

        Set<String> outcomes = new HashSet<>();
        try (FunctionProcess function = start()) {
            for (int i = 0; i < pods.size(); i++) {
                JsonNode mutated = function.response("/mutate", pods.get(i));
                ObjectNode result = patched(pods.get(i), mutated);
                boolean allowed = mutated.get("allowed").asBoolean()
                        && function.response("/validate", result).get("allowed").asBoolean();
                result.withObject("/metadata").remove("annotations");
                outcomes.add(!allowed ? "refused" : mutated.has("patch") ? "changed" : "admitted");

                assertThat(admit.err().contains("[admission-refused]: Pod default/p" + i + ":"))
                        .isEqualTo(!allowed);
                assertThat(admit.json().at("/items/" + i)).isEqualTo(allowed ? result : pods.get(i));
            }
        }
        assertThat(outcomes).contains("refused", "changed");
    }

    private static String randomPolicy(Random random, int index) {
        Function<List<String>, String> pick = choices -> choices.get(random.nextInt(choices.size()));
        String head = "{apiVersion: secperm.dev/v1alpha1, metadata: {name: r" + index
                + "}, spec: {match: {labelSelector: {matchLabels: {team: t" + index / 2 + "}}}, ";
        if (index % 2 == 0) {
            return head + pick.apply(List.of("fsGroup", "runAsUser", "runAsGroup", "supplementalGroups")) + ": {rule: "
                    + pick.apply(List.of("MustRunAs", "MustRunAs", "MayRunAs"))
                    + ", ranges: [{min: 999, max: 3000}]}, onBreakage: " + pick.apply(List.of("Warn", "Deny", "Skip"))
                    + "}, kind: IdentityPolicy}";
        }
        return head
                + pick.apply(
                        List.of(
                                "location: 'spec.containers[name: *].securityContext.runAsUser', when: 'self == null || self == 0', set: 1000",
                                "location: spec.securityContext.fsGroup, when: self == 0, setExpression: 'size(object.spec.containers) + 1000'",
                                "location: metadata.labels, mergeExpression: \"{'of/' + self.team: request.userInfo.username}\""))
                + "}, kind: Mutation}";
    }

    private static void answersBadInputPlainly(FunctionProcess function) {
        for (Object body : List.of("", "not json", "[]", "{}", "{\"a\":".repeat(5000), FunctionProcess.review(null))) {
            assertThat(function.post("/mutate", body).exits(400).out())
                    .hasLineCount(1)
                    .isNotBlank();
        }
        function.get("/validate").exits(405);
        assertThat(function.response("/mutate", Json.yaml("{apiVersion: example.com/v1, kind: Widget}"))
                        .get("allowed")
                        .asBoolean())
                .isTrue();
        assertThat(function.response("/validate", Json.yaml(MONGO).put("padding", "x".repeat(7 << 20)))
                        .get("uid")
                        .asText())
                .isEqualTo("7");
        assertThat(function.log()).doesNotContain("\tat ", "Exception");
    }

    private FunctionProcess start() throws IOException {
        return FunctionProcess.start(build, Map.of("SECPERM_POLICY_DIR", folder.toString()))
                .ready();
    }

    private static JsonNode patch(JsonNode response) {
        return Json.parse(
                new String(Base64.getDecoder().decode(response.path("patch").asText("W10=")), UTF_8));
    }

    private static ObjectNode patched(JsonNode object, JsonNode response) {
        return (ObjectNode) JsonPatch.apply(patch(response), object);
    }
}
