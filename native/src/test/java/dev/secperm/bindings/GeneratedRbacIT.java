package dev.secperm.bindings;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.secperm.harness.Cluster;
import dev.secperm.harness.Json;
import dev.secperm.harness.Lane;
import dev.secperm.harness.Result;
import dev.secperm.harness.Settings;
import dev.secperm.harness.Shell;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;

/** Predictions for seeded roles and bindings, held against a real API server. */
@ResourceLock(Lane.CLUSTER)
class GeneratedRbacIT {
    private static final int ACTORS = 30;

    @Test
    void accessAndAppliesComeOutAsTheServerHasThem() {
        RbacGenerator generator = new RbacGenerator(Long.parseLong(Settings.required("seed")));
        try (Cluster cluster = new Cluster()) {
            Map<String, List<ObjectNode>> worlds = IntStream.range(0, ACTORS)
                    .mapToObj(i -> "a" + i)
                    .collect(Collectors.toMap(actor -> actor, generator::world, (a, b) -> a, LinkedHashMap::new));
            cluster.apply(
                    Json.list(worlds.values().stream().flatMap(List::stream).toList()));

            Stream<String> questions =
                    Stream.generate(generator::request).distinct().limit(12).map(request -> "--can=" + request);
            Result answers = cluster.explain(Stream.concat(Stream.of("serviceaccounts", "-o", "json"), questions)
                            .toArray(String[]::new))
                    .exits(0)
                    .matchesSchema();
            assertThat(answers.texts(".can[] | select((.paths != []) != .accessReview) | tostring"))
                    .isEmpty();
            assertThat(answers.texts(".can[].accessReview")).contains("true", "false");

            Set<String> seen = new HashSet<>();
            worlds.forEach((actor, world) -> {
                Shell shell = cluster.shell().reading(cluster.fill(Json.list(generator.apply(actor, world))));
                String user = "system:serviceaccount:" + cluster.namespace() + ":" + actor;
                for (String applier : List.of("server-dry-run", "kubectl")) {
                    Result predicted = shell.run(
                            Settings.product(),
                            "explain",
                            "apply",
                            "-f",
                            "-",
                            "--live",
                            "-n",
                            cluster.namespace(),
                            "--actor",
                            user,
                            "--applier",
                            applier,
                            "-o",
                            "json");
                    List<String> real = new ArrayList<>();
                    // One at a time, so that each message belongs to one object.
                    for (JsonNode object :
                            Json.parse(new String(shell.input(), UTF_8)).get("items")) {
                        real.add(verdict(shell.reading(object)
                                .run(("kubectl apply -f - --validate=false -n " + cluster.namespace() + " --as " + user
                                                + (applier.equals("kubectl")
                                                        ? ""
                                                        : " --server-side --force-conflicts --dry-run=server"))
                                        .split(" "))));
                    }
                    assertThat(predicted.texts(".applies[].verdict"))
                            .as("%s applies %s to %s", applier, new String(shell.input(), UTF_8), world)
                            .isEqualTo(real);
                    seen.addAll(real);
                }
            });
            assertThat(seen).contains("allowed", "verb-missing", "escalation-refused", "role-not-found");
        }
    }

    static String verdict(Result result) {
        return result.exit() == 0
                ? "allowed"
                : Map.of(
                                "cannot change roleRef",
                                "role-ref-immutable",
                                "not currently held",
                                "escalation-refused",
                                "\" not found",
                                "role-not-found",
                                "\" cannot ",
                                "verb-missing")
                        .entrySet()
                        .stream()
                        .filter(sign -> result.err().contains(sign.getKey()))
                        .map(Map.Entry::getValue)
                        .min(Comparator.naturalOrder())
                        .orElse(result.err());
    }
}
