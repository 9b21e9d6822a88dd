package dev.secperm.function;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.secperm.harness.Json;
import dev.secperm.harness.Lane;
import dev.secperm.harness.Result;
import dev.secperm.harness.Settings;
import dev.secperm.harness.Shell;
import dev.secperm.harness.Waiting;
import dev.secperm.kubelet.PodGenerator;
import io.fabric8.zjsonpatch.JsonPatch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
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
         containers: [{name: db, image: x, command: [mongod, --keyFile, /k/key], env: [{name: A, value: hunter2}], volumeMounts: [{name: k, mountPath: /k}]}],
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
