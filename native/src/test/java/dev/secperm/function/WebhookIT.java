package dev.secperm.function;

import static org.assertj.core.api.Assertions.assertThat;

import dev.secperm.harness.Cluster;
import dev.secperm.harness.Json;
import dev.secperm.harness.Result;
import dev.secperm.harness.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A real API server calls the function over TLS, through what {@code install} prints. */
@Isolated
class WebhookIT {
    private static final String POLICY =
            "{apiVersion: secperm.dev/v1alpha1, kind: IdentityPolicy, metadata: {name: default-fsgroup}, spec: {onBreakage: %s, fsGroup: {rule: MustRunAs, ranges: [{min: %d, max: 2000}]}}}";
    private static final String POD = """
        {apiVersion: v1, kind: Pod, metadata: {name: keyed}, spec: {terminationGracePeriodSeconds: 0, securityContext: {runAsUser: 0},
         containers: [{name: app, image: $IMAGE, imagePullPolicy: IfNotPresent, command: [sleep, "3600"], volumeMounts: [{name: key, mountPath: /key}]}],
         volumes: [{name: key, secret: {secretName: key, defaultMode: 256}}]}}""";

    private Cluster cluster;

    @ParameterizedTest
    @MethodSource("dev.secperm.function.FunctionProcess#builds")
    void servesAdmission(List<String> build, @TempDir Path folder) throws IOException {
        Settings.required("restartApiServer");
        try (Cluster opened = new Cluster();
                InstalledFunction installed = new InstalledFunction(opened, build, folder)) {
            cluster = opened;
            FunctionProcess first = installed.start();
            cluster.kubectl("create", "secret", "generic", "key", "--from-literal=key=x");
            cluster.await(
                    "the API server to call",
                    () -> cluster.shell()
                                    .run("kubectl", "apply", "-f", "examples/policies")
                                    .exit()
                            == 0);
            cluster.await("the policies", () -> first.get("/q/metrics").out().contains("state=\"valid\"} 6"));

            theExamplePoliciesWork();
            onBreakageDoesWhatItSays();
            badPoliciesAreRefused();
            assertThat(cluster.shell()
                            .run(Settings.product(), "install", "--image", "x", "--cert-manager")
                            .exits(0)
                            .err())
                    .contains("was printed with -n " + cluster.namespace()
                            + "-system --host deployment --failure-policy Fail --resource nodes;");
            onlyAnExcludedKubeletCanUpdateItsNode();
            FunctionProcess second = survivesChangesUnderLoad(installed, first, folder);

            installed.setOnEachWebhook("failurePolicy", "Ignore");
            second.stop();
            cluster.await(
                    "pods to be created with the function stopped",
                    () -> create(POD.replace("keyed", "alone")).exit() == 0);
        }
    }

    private void theExamplePoliciesWork() {
        assertThat(dryRun("big-deployment", ".spec.template.spec.containers[0].resources[].memory"))
                .containsExactly("5Gi", "5Gi");
        assertThat(dryRun("jobs", ".spec.ttlSecondsAfterFinished")).containsExactly("3600", "3600", "60", "null");
        assertThat(dryRun("pods", ".spec.securityContext | \"\\(.fsGroup) \\(.seccompProfile.type)\""))
                .containsExactly("1000 RuntimeDefault", "1000 null", "1000 RuntimeDefault");
        create(POD.replace("securityContext: {runAsUser: 0}", "os: {name: windows}")
                        .replace("256", "420"))
                .exits(0);
    }

    private void onBreakageDoesWhatItSays() {
        cluster.apply(POLICY.formatted("Skip", 1000));
        cluster.await("Skip", () -> create(POD).exits(0).err().contains("left fsGroup unset"));
        cluster.apply(POLICY.formatted("Deny", 1000));
        cluster.await(
                "Deny",
                () -> create(POD)
                        .err()
                        .contains(
                                "denied the request: IdentityPolicy default-fsgroup refuses it: with its default fsGroup, /key/*"));
        cluster.apply(POLICY.formatted("Warn", 1000));
        cluster.await("Warn", () -> create(POD).exit() == 0);

        assertThat(cluster.shell()
                        .reading("---\n" + cluster.fill(POD))
                        .run("kubectl", "create", "-n", cluster.namespace(), "-f", "-")
                        .exits(0)
                        .err())
                .startsWith("Warning: secperm: /key/*: you asked for 0400, but fsGroup makes it 0440")
                .hasLineCount(1);
        cluster.awaitRunning("keyed");
        assertThat(cluster.kubectl("exec", "keyed", "--", "stat", "-Lc", "%a %g", "/key/key"))
                .isEqualTo("440 1000\n");
        assertThat(
                        cluster.explain("pod", "keyed", "-o", "json")
                                .texts(
                                        ".workloads[0].admission.changes[] | select(.path | endswith(\"fsGroup\")) | .by, .evidence"))
                .containsExactly("IdentityPolicy//default-fsgroup", "observed");

        cluster.apply(
                "{apiVersion: secperm.dev/v1alpha1, kind: IdentityPolicy, metadata: {name: users}, spec: {match: {name: keyed}, runAsUser: {rule: MayRunAs, ranges: [{min: 5, max: 5}]}}}");
        cluster.await(
                "an ephemeral container to be refused",
                () -> cluster.shell()
                        .run("kubectl", "debug", "keyed", "-n", cluster.namespace(), "--image=x")
                        .err()
                        .contains("runAsUser is 0, but must be 5"));
    }

    private void badPoliciesAreRefused() {
        String mutation =
                "{apiVersion: secperm.dev/v1alpha1, kind: Mutation, metadata: {name: bad}, spec: {location: spec.securityContext.seccompProfile.type, when: \"%s\", setExpression: \"self + 'x'\"}}";
        assertThat(create(mutation.formatted("self ==")).exits(1).err()).contains("when is not valid CEL");
        assertThat(create(mutation.formatted("self != null")).exits(1).err()).contains("never settle");
        assertThat(create(POLICY.formatted("Warn", 9000).replace("default-fsgroup", "bad"))
                        .exits(1)
                        .err())
                .contains("min <= max");
    }

    private void onlyAnExcludedKubeletCanUpdateItsNode() {
        String node = cluster.namespace();
        Supplier<Result> asKubelet = () -> cluster.shell()
                .run(
                        "kubectl",
                        "annotate",
                        "node",
                        node,
                        "beat=1",
                        "--dry-run=server",
                        "--as",
                        "system:node:" + node,
                        "--as-group",
                        "system:nodes");
        // The controllers update a new node, which would give it the label before the kubelet's request is tried.
        cluster.kubectl(
                "patch",
                "mutation",
                "node-role",
                "--type=json",
                "-p",
                "[{\"op\": \"add\", \"path\": \"/spec/match/name\", \"value\": \"" + node
                        + "\"}, {\"op\": \"replace\", \"path\": \"/spec/when\", \"value\": \"request.dryRun\"}]");
        cluster.apply(
                "{apiVersion: v1, kind: Node, metadata: {name: $NS, labels: {role: compute}}, spec: {unschedulable: true}}");
        assertThat(cluster.kubectl("annotate", "node", node, "a=b", "--dry-run=server", "-o", "json"))
                .contains("node-role.kubernetes.io/compute");

        asKubelet.get().exits(0);

        cluster.kubectl(
                "patch",
                "mutation",
                "node-role",
                "--type=json",
                "-p",
                "[{\"op\": \"remove\", \"path\": \"/spec/match/excludedUsers\"}]");
        cluster.await(
                "NodeRestriction to refuse", () -> asKubelet.get().err().contains("not allowed to modify labels"));
        cluster.kubectl("delete", "mutation/node-role", "node/" + node);
    }

    /** Under failurePolicy Fail, a lost call shows as an error. Only the API server's own downtime is excused. */
    private FunctionProcess survivesChangesUnderLoad(InstalledFunction installed, FunctionProcess first, Path folder)
            throws IOException {
        AtomicBoolean running = new AtomicBoolean(true);
        String batch = Collections.nCopies(20, POD.replace("name: keyed", "generateName: load-")).stream()
                .collect(Collectors.joining("\n---\n"));
        CompletableFuture<List<Result>> load = CompletableFuture.supplyAsync(() -> Stream.generate(() -> create(batch))
                .takeWhile(result -> running.get())
                .toList());
        FunctionProcess second;
        try {
            assertThat(installed.install()).doesNotContain("kind: Secret");
            installed.install("--rotate-certificate");
            installed.mountSecret();
            String port = installed.kubectl(
                    "get",
                    "mutatingwebhookconfiguration",
                    "secperm",
                    "-o",
                    "jsonpath={.webhooks[0].clientConfig.service.port}");
            String rotated = Files.readString(folder.resolve("tls/tls.crt"));
            cluster.await(
                    "the new certificate",
                    () -> cluster.shell()
                            .run("openssl", "s_client", "-connect", "127.0.0.1:" + port)
                            .out()
                            .contains(rotated));

            restartSoThatWatchesExpire();
            cluster.apply(POLICY.formatted("Warn", 1500));
            cluster.await(
                    "the policy that changed after the restart",
                    () -> create(POD.replace("keyed", "later")).out().contains("1500"));

            second = installed.start();
            first.stop();
        } finally {
            running.set(false);
        }
        assertThat(load.join().stream().flatMap(result -> result.err().lines()))
                .noneMatch(line -> line.contains("webhook"));
        assertThat(load.join().stream().flatMap(result -> result.out().lines()))
                .hasSizeGreaterThan(100)
                .isSubsetOf("1000", "1500");
        return second;
    }

    private void restartSoThatWatchesExpire() {
        String policies = "/apis/secperm.dev/v1alpha1/identitypolicies";
        String version = Json.parse(cluster.kubectl("get", "--raw", policies))
                .at("/metadata/resourceVersion")
                .asText();
        cluster.apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: newer-than-any-watch}}");
        cluster.control("restartApiServer");
        cluster.await(
                "a watch from before the restart to have expired",
                () -> cluster.shell()
                        .run(
                                "kubectl",
                                "get",
                                "--raw",
                                policies + "?watch=true&timeoutSeconds=1&resourceVersion=" + version)
                        .out()
                        .contains("\"code\":410"));
    }

    private Result create(String manifest) {
        return cluster.shell()
                .reading("---\n" + cluster.fill(manifest))
                .run(
                        "kubectl",
                        "create",
                        "-n",
                        cluster.namespace(),
                        "--dry-run=server",
                        "-f",
                        "-",
                        "-o",
                        "jsonpath={.spec.securityContext.fsGroup}{\"\\n\"}");
    }

    private List<String> dryRun(String example, String jq) {
        cluster.apply("{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: gvisor}, handler: runsc}");
        return Json.stream(cluster.kubectl(
                        "create",
                        "--dry-run=server",
                        "-o",
                        "json",
                        "-f",
                        "examples/objects/" + example + ".given.yaml"))
                .stream()
                .flatMap(object -> Json.texts(object, jq).stream())
                .toList();
    }
}
