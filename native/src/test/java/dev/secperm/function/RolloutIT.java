package dev.secperm.function;

import static org.assertj.core.api.Assertions.assertThat;

import dev.secperm.harness.Cluster;
import dev.secperm.harness.Json;
import dev.secperm.harness.Result;
import dev.secperm.harness.Settings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The native function in real pods behind a real Service, from the printed install, under failurePolicy Fail. */
class RolloutIT {
    private static final String POLICY = """
            {apiVersion: secperm.dev/v1alpha1, kind: IdentityPolicy, metadata: {name: $NS},
             spec: {onBreakage: Repair, fsGroup: {rule: MustRunAs, ranges: [{min: 2000, max: 2000}]}}}""";
    private static final String WORKLOADS = """
            {apiVersion: v1, kind: Secret, metadata: {name: key}, stringData: {key: c2VjcGVybQ==}}
            ---
            apiVersion: v1
            kind: Pod
            metadata: {name: mongo}
            spec:
              terminationGracePeriodSeconds: 0
              securityContext: {runAsUser: 999, runAsGroup: 999}
              containers:
              - name: mongod
                image: %s
                imagePullPolicy: Never
                command: [%s/bin/mongod, --keyFile, /key/key, --replSet, rs, --dbpath, /data]
                volumeMounts: [{name: key, mountPath: /key}, {name: data, mountPath: /data}, {name: programs, mountPath: %<s}]
              volumes: [{name: key, secret: {secretName: key, defaultMode: 0400}}, {name: data, emptyDir: {}}, {name: programs, hostPath: {path: %<s}}]
            ---
            apiVersion: apps/v1
            kind: Deployment
            metadata: {name: typo}
            spec:
              replicas: 0
              selector: {matchLabels: {app: typo}}
              template:
                metadata: {labels: {app: typo}}
                spec:
                  containers: [{name: app, image: x, volumeMounts: [{name: key, mountPath: /key}]}]
                  volumes: [{name: key, secret: {secretName: key, defaultMode: 440}}]
            """;

    /** One batch of pods, and whether the policy was in force from before it was sent until after. */
    private record Batch(Result result, boolean policed) {}

    private final AtomicBoolean running = new AtomicBoolean(true);
    private final AtomicBoolean policed = new AtomicBoolean();
    private Cluster cluster;

    @Test
    void losesNothingFromInstallToUninstall() {
        Settings.required("function");
        Settings.required("loadFunction");
        try (Cluster opened = new Cluster("networkKubeconfig")) {
            cluster = opened;
            cluster.control("loadFunction", Settings.required("function"));
            CompletableFuture<List<Batch>> stream =
                    CompletableFuture.supplyAsync(() -> Stream.generate(this::createPods)
                            .takeWhile(batch -> running.get())
                            .toList());
            try {
                assertThat(status().exits(1).texts(".reason").get(0)).contains("no webhook is registered");
                apply(install("1", "--only", "function"));
                apply(install("1", "--only", "webhooks"));
                apply(cluster.fill(POLICY));
                cluster.await(
                        "both replicas to have the policy",
                        () -> metrics().stream()
                                        .filter(text -> text.contains("state=\"valid\"} 1"))
                                        .count()
                                == 2);
                cluster.await("the webhook to be called", () -> status().exit() == 0);
                policed.set(true);

                repairsAndIsHeard();
                cluster.await(
                        "both replicas to get reviews",
                        () -> metrics().stream().allMatch(text -> text.contains("outcome=\"changed\"")));
                apply(install("1", "--rotate-certificate"));
                apply(install("2"));
                own("rollout", "status", "deployment/secperm", "--timeout=2m");
                cluster.await("the old pods to end", () -> pods().size() == 2);
                assertThat(status().exits(0).texts(".policies, .failurePolicy, .skipped[]"))
                        .containsExactly("1", "Fail");

                policed.set(false);
                own("delete", "mutatingwebhookconfiguration,validatingwebhookconfiguration", "secperm");
                cluster.shell()
                        .reading(install("2"))
                        .run("kubectl", "delete", "--ignore-not-found", "--wait=false", "-f", "-")
                        .exits(0);
                assertThat(cluster.shell()
                                .secpermOnce("install", "--image", "x")
                                .exits(2)
                                .err())
                        .contains("is being deleted");
                cluster.await("the pods to end", () -> pods().isEmpty());
            } finally {
                running.set(false);
            }

            assertThat(stream.join()).extracting(batch -> batch.result.err()).containsOnly("");
            assertThat(stream.join().stream()
                            .filter(Batch::policed)
                            .flatMap(batch -> batch.result.out().lines()))
                    .hasSizeGreaterThan(50)
                    .containsOnly("2000");
        }
    }

    private void repairsAndIsHeard() {
        String workloads = "---\n"
                + WORKLOADS.formatted(
                        Settings.required("programsImage"), Path.of(Settings.required("programs"), "mongodb"));
        cluster.shell()
                .reading(workloads.replace("{name: typo}\n", "{name: dry}\n"))
                .run("kubectl", "apply", "--dry-run=server", "-n", cluster.namespace(), "-f", "-")
                .exits(0);

        assertThat(cluster.shell()
                        .reading(workloads)
                        .run("kubectl", "apply", "-n", cluster.namespace(), "-f", "-")
                        .exits(0)
                        .err())
                .contains("a private copy of /key/key; Secret key no longer rotates");
        cluster.awaitRunning("mongo");
        cluster.await(
                "mongod", () -> cluster.kubectl("logs", "mongo", "-c", "mongod").contains("Waiting for connections"));
        assertThat(cluster.kubectl("exec", "mongo", "-c", "mongod", "--", "sh", "-c", "stat -Lc %a /key/key; id -G"))
                .isEqualTo("400\n999 2000\n");
        cluster.await(
                "the Event",
                () -> cluster.kubectl("describe", "deployment/typo").contains("ModeDecimal"));
        assertThat(Json.texts(cluster.get("events"), ".items[].involvedObject.name"))
                .doesNotContain("dry");
    }

    private Batch createPods() {
        LockSupport.parkNanos(Duration.ofMillis(300).toNanos());
        boolean before = policed.get();
        Result result = cluster.dryRun(
                "---\n{apiVersion: v1, kind: Pod, metadata: {generateName: p-}, spec: {containers: [{name: c, image: x}]}}\n"
                        .repeat(5),
                "jsonpath={.spec.securityContext.fsGroup}{\"\\n\"}");
        return new Batch(result, before && policed.get());
    }

    private String install(String tag, String... flags) {
        return cluster.shell()
                .secpermOnce(Stream.concat(
                                Stream.of(
                                        "install",
                                        "--image",
                                        "lab.local/function:" + tag,
                                        "--host",
                                        "deployment",
                                        "--failure-policy",
                                        "Fail"),
                                Stream.of(flags))
                        .toArray(String[]::new))
                .exits(0)
                .out();
    }

    private void apply(String manifests) {
        cluster.shell().reading(manifests).run("kubectl", "apply", "-f", "-").exits(0);
    }

    private Result status() {
        return cluster.shell().secpermOnce("status", "-n", cluster.namespace(), "-o", "json");
    }

    private List<String> pods() {
        return own("get", "pods", "-o", "name").lines().toList();
    }

    private List<String> metrics() {
        return pods().stream()
                .map(pod -> cluster.shell()
                        .run(
                                "kubectl",
                                "get",
                                "--raw",
                                "/api/v1/namespaces/secperm-system/" + pod.replace("pod/", "pods/")
                                        + ":8080/proxy/q/metrics")
                        .out())
                .toList();
    }

    private String own(String... arguments) {
        return cluster.kubectlIn("secperm-system", arguments);
    }
}
