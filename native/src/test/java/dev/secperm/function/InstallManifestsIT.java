package dev.secperm.function;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.secperm.harness.Cluster;
import dev.secperm.harness.Json;
import dev.secperm.harness.Lane;
import dev.secperm.harness.Result;
import dev.secperm.harness.Settings;
import dev.secperm.harness.Shell;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;

/** What {@code install} prints, held to Knative's CRDs and to the rules that Knative adds to them. */
@ResourceLock(Lane.CLUSTER)
class InstallManifestsIT {
    private static final String KNATIVE_POD =
            "select(.apiVersion == \"serving.knative.dev/v1\" and .kind == \"Service\") | .spec.template.spec";

    @Test
    void theServiceKeepsKnativesRuntimeContract() {
        JsonNode objects = install("--cert-manager");
        Function<String, List<String>> pod = jq -> Json.texts(objects, ".items[] | " + KNATIVE_POD + " | " + jq);

        assertThat(pod.apply("keys[]")).isSubsetOf("containers", "volumes", "serviceAccountName", "timeoutSeconds");
        assertThat(pod.apply(".containers[].env[] | .name + \"=\" + .value"))
                .contains("SECPERM_TLS_PORT=10250", "SECPERM_QUEUE_PROXY_PORT=8012");
        assertThat(Json.texts(objects, ".items[].webhooks[]?.matchConditions[].expression"))
                .hasSize(2)
                .allMatch(text -> text.contains("openshift-"));
        assertThat(pod.apply(".containers[].ports[].containerPort")).containsExactly("8080");
        assertThat(pod.apply(".containers[] | keys[]")).doesNotContain("lifecycle");
        assertThat(pod.apply(".containers[].env[] | .name, keys[]")).doesNotContain("PORT", "K_SERVICE", "valueFrom");
        assertThat(pod.apply(".volumes[] | keys[]")).isSubsetOf("name", "secret", "emptyDir");
        assertThat(pod.apply(".volumes[].name")).isEqualTo(pod.apply(".containers[].volumeMounts[].name"));
        assertThat(Json.texts(objects, ".items[] | select(.kind == \"Service\") | .metadata.name"))
                .doesNotHaveDuplicates();
        assertThat(Json.texts(objects, ".items[].webhooks[]? | .failurePolicy, .sideEffects"))
                .containsOnly("Ignore", "NoneOnDryRun");
        assertThat(Json.texts(objects, ".items[].webhooks[]?.namespaceSelector.matchExpressions[].values[]"))
                .contains("secperm-system", "kube-system", "knative-serving", "kourier-system");
        assertThat(Json.texts(objects, ".items[] | select(.kind == \"ClusterRole\") | .rules[].resources[]"))
                .doesNotContain("secrets", "*");
    }

    @Test
    void itsOwnPodPassesRestrictedAndGetsNoFinding() {
        Result report = Shell.inRoot()
                .reading(install("--host", "deployment"))
                .secperm("explain", "-f", "-", "--fail-on", "info", "-o", "json")
                .exits(0);

        assertThat(report.texts(".workloads[].admission.allowed")).containsExactly("true");
    }

    @Test
    void aRealServerWithKnativesCrdsAcceptsEachWayIn() {
        try (Cluster cluster = new Cluster()) {
            cluster.kubectl(
                    "apply",
                    "--server-side",
                    "-f",
                    Path.of(Settings.required("upstream"), "knative").toString());
            cluster.kubectl("wait", "--for=condition=Established", "crd", "--all");
            for (String way : List.of("direct", "gateway", "url --url https://hook.example.com")) {
                JsonNode objects = install(("-n " + cluster.namespace() + " --gateway-namespace " + cluster.namespace()
                                + " --expose " + way)
                        .split(" "));

                assertThat(cluster.shell()
                                .reading(objects)
                                .run(
                                        "kubectl",
                                        "apply",
                                        "--server-side",
                                        "--dry-run=server",
                                        "--validate=strict",
                                        "-f",
                                        "-")
                                .exits(0)
                                .out())
                        .contains("service.serving.knative.dev/secperm");
            }
        }
    }

    @Test
    void aNamespaceThatOthersUseIsNeitherLabelledNorDeleted() {
        String namespaces = ".items[] | select(.kind == \"Namespace\") | .metadata.name";
        assertThat(Json.texts(install(), namespaces)).containsExactly("secperm-system");
        assertThat(Json.texts(install("-n", "kube-system"), namespaces)).isEmpty();
        assertThat(Json.texts(install("-n", "could-not-be-read"), namespaces)).isEmpty();
        try (Cluster cluster = new Cluster()) {
            String[] command = {"install", "--image", "x", "--cert-manager", "-n", cluster.namespace()};
            assertThat(cluster.shell()
                            .secperm("install", "--image", "x", "--cert-manager", "-n", "hooks")
                            .exits(0)
                            .out())
                    .contains("kind: Namespace\n");
            assertThat(cluster.shell().secperm(command).exits(0).out()).doesNotContain("kind: Namespace\n");
            cluster.kubectl("label", "namespace", cluster.namespace(), "app.kubernetes.io/name=secperm");
            assertThat(cluster.shell().secperm(command).exits(0).out()).contains("kind: Namespace\n");
        }
    }

    private static JsonNode install(String... flags) {
        String printed = Shell.inRoot()
                .run(Stream.concat(
                                Stream.of(Settings.product(), "install", "--image", "example.com/secperm:1"),
                                Stream.of(flags))
                        .toList())
                .exits(0)
                .out();
        return Json.documents(printed);
    }
}
