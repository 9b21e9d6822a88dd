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
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Seeded policies and pods must come out of the replay as they come out of a real API server. */
@ResourceLock(Lane.CLUSTER)
class GeneratedPoliciesIT {
    private static final int GROUPS = 30;
    private static final int PODS = 5;
    private static final String OUTCOME =
            "[.metadata.labels, (.spec | ., .containers[] | .name, .securityContext // {})]";

    @Test
    void verdictsAndChanges() {
        PolicyGenerator generator = new PolicyGenerator(Long.parseLong(Settings.required("seed")));
        try (Cluster cluster = new Cluster()) {
            cluster.apply(
                    "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, labels: {use: params}}, data: {id: '2000'}}");
            List<List<ObjectNode>> policies = IntStream.range(0, GROUPS)
                    .mapToObj(i -> generator.policies("g" + i))
                    .toList();
            cluster.apply(
                    Json.list(Stream.concat(policies.stream().flatMap(List::stream), generator.sentinel().stream())
                            .toList()));
            cluster.await(
                    "the policies",
                    () -> cluster.shell()
                            .run(
                                    "kubectl",
                                    "run",
                                    "p",
                                    "--image=x",
                                    "--labels=group=last",
                                    "--dry-run=server",
                                    "-n",
                                    cluster.namespace())
                            .err()
                            .contains("all are in force"));
            List<ObjectNode> pods = IntStream.range(0, GROUPS * PODS)
                    .mapToObj(i -> generator.pod("p" + i, "g" + i / PODS))
                    .toList();
            Shell shell = cluster.shell().reading(Json.list(pods));

            Result real = cluster.dryRun(Json.list(pods), "json");
            JsonNode replayed = shell.secperm("admit", "-f", "-", "--live", "-n", cluster.namespace(), "-o", "json")
                    .json()
                    .get("items");
            List<String> allowed = shell.secperm(
                            "explain", "-f", "-", "--live", "-n", cluster.namespace(), "-o", "json")
                    .texts(".workloads[].admission.allowed");

            Map<String, JsonNode> admitted = Json.stream(real.out()).stream()
                    .collect(Collectors.toMap(pod -> pod.at("/metadata/name").asText(), pod -> pod));
            assertThat(admitted.size()).isBetween(pods.size() / 5, pods.size() * 9 / 10);
            for (int i = 0; i < pods.size(); i++) {
                JsonNode stored = admitted.get("p" + i);
                String name = "\"p" + i + "\"";
                String story = pods.get(i) + "\n" + policies.get(i / PODS) + "\n"
                        + real.err().lines().filter(line -> line.contains(name)).toList();
                assertThat(allowed.get(i)).as(story).isEqualTo(String.valueOf(stored != null));
                if (stored != null) {
                    assertThat(Json.query(replayed.get(i), OUTCOME)).as(story).isEqualTo(Json.query(stored, OUTCOME));
                }
            }
        }
    }

    /** A policy that wants exactly the server's own spec must admit the manifest. */
    @ParameterizedTest
    @ValueSource(strings = {"Pod", "Deployment"})
    void policiesSeeTheServersDefaults(String kind) {
        String spec = """
                {hostNetwork: true, hostPID: false, nodeSelector: {}, tolerations: [{key: node.kubernetes.io/not-ready, operator: Exists}],
                 initContainers: [{name: i, image: "x@sha256:%s", args: [], resources: {requests: {memory: 0.5Gi}}}],
                 containers: [{name: a, image: x, ports: [{containerPort: 80}], resources: {limits: {cpu: 0.5, memory: 1024Mi}},
                   env: [{name: E, value: ""}, {name: F, valueFrom: {fieldRef: {fieldPath: metadata.name}}}], securityContext: {privileged: false},
                   livenessProbe: {httpGet: {port: 80}}, readinessProbe: {grpc: {port: 80}}, volumeMounts: [{name: e, mountPath: /e, readOnly: false}]}],
                 volumes: [{name: e}, {name: s, secret: {secretName: s}}, {name: h, hostPath: {path: /h}}, {name: m, emptyDir: {sizeLimit: 1000M}},
                   {name: p, projected: {sources: [{serviceAccountToken: {path: t}}]}}]}""".formatted("0".repeat(64));
        boolean pod = kind.equals("Pod");
        try (Cluster cluster = new Cluster()) {
            cluster.apply(
                    "{apiVersion: v1, kind: LimitRange, metadata: {name: l}, spec: {limits: [{type: Container, default: {cpu: 2}, defaultRequest: {cpu: 100m}}]}}");
            ObjectNode object = Json.yaml(
                    pod
                            ? "{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: " + spec + "}"
                            : "{apiVersion: apps/v1, kind: Deployment, metadata: {name: d}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: "
                                    + spec + "}}}");
            JsonNode stored = cluster.shell()
                    .reading(object)
                    .run("kubectl", "create", "--dry-run=server", "-n", cluster.namespace(), "-f", "-", "-o", "json")
                    .exits(0)
                    .json();
            ObjectNode policy = Json.yaml("""
                    {apiVersion: policies.kyverno.io/v1, kind: ValidatingPolicy, metadata: {name: same}, spec: {matchConstraints:
                      {resourceRules: [{apiGroups: ['*'], operations: ['*'], resources: [%ss]}]}}}""".formatted(kind.toLowerCase(Locale.ROOT)));
            String path = pod ? "object.spec" : "object.spec.template.spec";
            JsonNode wanted = Json.parse(stored.at(pod ? "/spec" : "/spec/template/spec")
                    .toString()
                    .replaceAll("kube-api-access-\\w+", "kube-api-access-token"));
            policy.withArray("/spec/validations")
                    .addObject()
                    .put("expression", "size(" + path + ") == " + wanted.size());
            wanted.properties()
                    .forEach(field -> policy.withArray("/spec/validations")
                            .addObject()
                            .put("expression", path + "." + field.getKey() + " == " + field.getValue()));

            assertThat(cluster.shell()
                            .reading(Json.list(List.of(object, policy)))
                            .secperm("explain", "-f", "-", "--live", "-n", cluster.namespace(), "-o", "json")
                            .texts(".workloads[0].admission | .allowed, .violations[].message"))
                    .containsExactly("true");
        }
    }
}
