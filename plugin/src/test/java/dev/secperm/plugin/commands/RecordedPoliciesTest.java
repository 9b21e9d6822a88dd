package dev.secperm.plugin.commands;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.secperm.harness.Json;
import dev.secperm.harness.Settings;
import dev.secperm.harness.Shell;
import dev.secperm.harness.Tree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The verdicts of a real API server, and those of Kyverno's library of policies. Neither is part of this project. */
class RecordedPoliciesTest {
    /** Each classic case starts the kyverno command several times, so only some are run unless all are asked for. */
    private static final int CLASSIC_SAMPLE = 16;

    private static final String TIDY = """
            walk(if type == "object" then with_entries(select(.value != null and .value != {} and .value != [])) else . end)
            | del(.metadata.namespace)""";

    @Test
    void theServersOwnPolicies() throws IOException {
        Path folder = Path.of(Settings.required("upstream")).resolveSibling("policies");
        Shell shell = Shell.in(folder);
        List<JsonNode> observed = Json.stream(Files.readString(folder.resolve("observed.jsonl")));
        JsonNode admitted = shell.secperm("admit", "-f", "pods.json", "--given", "given.json", "-o", "json")
                .json();

        assertThat(shell.secperm("explain", "-f", "pods.json", "--given", "given.json", "-o", "json")
                        .matchesSchema()
                        .texts(".workloads[].admission.allowed"))
                .isEqualTo(observed.stream()
                        .map(pod -> pod.get("allowed").asText())
                        .toList());
        for (int i = 0; i < observed.size(); i++) {
            if (observed.get(i).has("contexts")) {
                assertThat(Json.query(
                                admitted.at("/items/" + i + "/spec"), "[., .containers[] | .securityContext // {}]"))
                        .as("%s", observed.get(i))
                        .containsExactly(observed.get(i).get("contexts"));
            }
        }
    }

    static Stream<Path> library() throws IOException {
        AtomicInteger classic = new AtomicInteger();
        try (Stream<Path> folders = Files.list(Path.of(Settings.required("upstream"), "kyverno"))) {
            return folders
                    .sorted()
                    .filter(folder -> !isClassic(folder)
                            || Settings.optional("everyCase").isPresent()
                            || classic.getAndIncrement() % CLASSIC_SAMPLE == 0)
                    .toList()
                    .stream();
        }
    }

    private static boolean isClassic(Path folder) {
        return !folder.getFileName().toString().matches(".*-(cel|vpol|mpol)--.*");
    }

    @ParameterizedTest
    @MethodSource("library")
    void kyvernosLibrary(Path folder) throws IOException {
        if (isClassic(folder)) {
            Tree.needs("kyverno");
        }
        JsonNode expected = Json.parse(Files.readString(folder.resolve("expected.json")));
        boolean mutates = Json.texts(expected, ".policies[].does[]").contains("mutate");
        JsonNode answer = Shell.in(folder)
                .secpermOnce(
                        mutates ? "admit" : "explain", "-f", "resources.yaml", "--given", "policy.yaml", "-o", "json")
                .json();
        Map<String, JsonNode> byName = new HashMap<>();
        answer.path("workloads")
                .forEach(workload -> byName.put(workload.get("object").asText().replaceFirst("/.*/", "/"), workload));
        answer.path("items")
                .forEach(object -> byName.put(
                        object.get("kind").asText() + "/"
                                + object.at("/metadata/name").asText(),
                        object));
        List<String> different = new ArrayList<>();

        for (JsonNode row : expected.get("resources")) {
            String name = row.get("kind").asText() + "/" + row.get("name").asText();
            JsonNode ours = byName.getOrDefault(name, Json.object());
            boolean same = mutates
                    ? !row.has("patched") || Json.query(ours, TIDY).equals(Json.query(row.get("patched"), TIDY))
                    : row.get("fails").isNull()
                            || (ours.has("admission")
                                    && ours.at("/admission/violations").isEmpty()
                                            != row.get("fails").asBoolean());
            if (!same) {
                different.add(name);
            }
        }

        assertThat(answer.path("notEvaluated")).isEmpty();
        assertThat(different)
                .isEqualTo(Json.texts(
                        Json.yaml(Files.readString(
                                Settings.root().resolve("plugin/src/test/resources/kyverno-differences.yaml"))),
                        ".[\"" + folder.getFileName() + "\"] // [] | .[]"));
    }
}
