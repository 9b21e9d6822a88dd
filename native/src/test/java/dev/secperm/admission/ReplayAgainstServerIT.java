package dev.secperm.admission;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.secperm.harness.Cluster;
import dev.secperm.harness.Json;
import dev.secperm.harness.Lane;
import dev.secperm.harness.Result;
import dev.secperm.harness.Settings;
import dev.secperm.harness.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;

/** Seeded pods must get the same verdict and the same defaults from the replay as from a real API server. */
@ResourceLock(Lane.CLUSTER)
class ReplayAgainstServerIT {
    private static final int ROUNDS = 8;
    private static final int PODS = 50;
    private static final String DEFAULTS = """
        def tidy: walk(if type == "object" then with_entries(select(.value != {} and .value != null)) else . end);
        [.metadata.annotations["kubernetes.io/psp"], (.spec | .securityContext, ((.initContainers // [])[], .containers[]).securityContext) // {}] | tidy""";

    private final SecurityGenerator generator = new SecurityGenerator(Long.parseLong(Settings.required("seed")));
    private final List<Boolean> verdicts = new ArrayList<>();

    @Test
    void podSecurity() {
        try (Cluster cluster = new Cluster()) {
            for (int round = 0; round < ROUNDS; round++) {
                cluster.kubectl(
                        "label",
                        "--overwrite",
                        "namespace",
                        cluster.namespace(),
                        "pod-security.kubernetes.io/enforce=" + (round % 2 == 0 ? "restricted" : "baseline"),
                        "pod-security.kubernetes.io/enforce-version="
                                + generator.pick(
                                        List.of("latest", "v1.7", "v1.18", "v1.22", "v1.28", "v1.33", "v1.99")));
                compare(cluster, true);
            }
        }
        bothVerdictsAreCommon();
    }

    @Test
    void podSecurityPolicy() {
        try (Cluster cluster = new Cluster("pspKubeconfig")) {
            for (int round = 0; round < ROUNDS; round++) {
                cluster.apply(Json.list(Stream.of("a", "b", "c", "unusable")
                        .map(name -> generator.podSecurityPolicy("$NS-" + name))
                        .toList()));
                cluster.apply("""
                    apiVersion: rbac.authorization.k8s.io/v1
                    kind: Role
                    metadata: {name: use}
                    rules: [{apiGroups: [policy], resources: [podsecuritypolicies], resourceNames: [$NS-a, $NS-b, $NS-c], verbs: [use]}]
                    ---
                    apiVersion: rbac.authorization.k8s.io/v1
                    kind: RoleBinding
                    metadata: {name: use}
                    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: use}
                    subjects: [{kind: ServiceAccount, name: default}]
                    """);
                compare(cluster, false);
            }
        }
        bothVerdictsAreCommon();
    }

    @Test
    void theDefaultRolesAreTheServers() throws IOException {
        JsonNode ours = Json.yaml("roles:\n"
                + Files.readString(
                        Settings.root().resolve("shared/src/main/resources/dev/secperm/rbac/default-roles.yaml")));
        try (Cluster cluster = new Cluster()) {
            for (JsonNode role : Json.query(ours, ".roles[] | select(has(\"rules\"))")) {
                assertThat(role.get("rules"))
                        .isEqualTo(cluster.shell()
                                .run(
                                        "kubectl",
                                        "get",
                                        role.path("kind").asText("ClusterRole"),
                                        role.at("/metadata/name").asText(),
                                        "-n",
                                        "kube-system",
                                        "-o",
                                        "json")
                                .json()
                                .get("rules"));
            }
        }
    }

    private void compare(Cluster cluster, boolean modern) {
        cluster.shell()
                .run(
                        "kubectl",
                        "create",
                        "rolebinding",
                        "tester",
                        "--clusterrole=edit",
                        "--user=tester",
                        "-n",
                        cluster.namespace());
        List<ObjectNode> pods = IntStream.range(0, PODS)
                .mapToObj(i -> generator.pod("p" + i, cluster.namespace(), modern))
                .toList();
        Shell shell = cluster.shell().reading(Json.list(pods));
        JsonNode replayed = shell.secperm("admit", "-f", "-", "--live", "--actor", "tester", "-o", "json")
                .json()
                .get("items");
        List<String> allowed = shell.secperm("explain", "-f", "-", "--live", "--actor", "tester", "-o", "json")
                .texts(".workloads[].admission.allowed");
        Result real = shell.run(
                "kubectl", "create", "--dry-run=server", "--as", "tester", "--validate=false", "-f", "-", "-o", "json");

        assertThat(real.err().lines().filter(line -> line.startsWith("Error") && !line.contains("PodSecurity")))
                .isEmpty();
        Map<String, JsonNode> admitted = Json.stream(real.out()).stream()
                .collect(Collectors.toMap(pod -> pod.at("/metadata/name").asText(), pod -> pod));
        for (int i = 0; i < PODS; i++) {
            JsonNode stored = admitted.get("p" + i);
            verdicts.add(stored != null);
            String name = "\"p" + i + "\"";
            assertThat(allowed.get(i))
                    .as(
                            "%s%n%s",
                            pods.get(i),
                            real.err()
                                    .lines()
                                    .filter(line -> line.contains(name))
                                    .toList())
                    .isEqualTo(String.valueOf(stored != null));
            if (stored != null) {
                assertThat(Json.query(replayed.get(i), DEFAULTS))
                        .as("%s", pods.get(i))
                        .isEqualTo(Json.query(stored, DEFAULTS));
            }
        }
    }

    private void bothVerdictsAreCommon() {
        assertThat(Collections.frequency(verdicts, true)).isBetween(verdicts.size() / 5, verdicts.size() * 4 / 5);
    }
}
