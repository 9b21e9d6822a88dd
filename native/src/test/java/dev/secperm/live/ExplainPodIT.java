package dev.secperm.live;

import static dev.secperm.live.Fixtures.stat;
import static org.assertj.core.api.Assertions.assertThat;

import dev.secperm.harness.Cluster;
import dev.secperm.harness.Json;
import dev.secperm.harness.Lane;
import dev.secperm.harness.NeedsCluster;
import dev.secperm.harness.Result;
import dev.secperm.harness.Settings;
import dev.secperm.harness.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ResourceLock(Lane.CLUSTER)
@NeedsCluster
class ExplainPodIT {
    @AutoClose
    private static Cluster cluster;

    @BeforeAll
    static void start() {
        cluster = Fixtures.withDemo();
    }

    @Test
    void anAdminSeesWhyTheSecretWasWidened() {
        Result result = cluster.explain("pod", "demo", "-o", "json").exits(0);

        assertThat(cluster.kubectl("exec", "demo", "--", "stat", "-Lc", "0%a %u:%g", "/etc/key/keyfile"))
                .isEqualTo("0440 0:2000\n");
        assertThat(result.texts(stat("/etc/key/keyfile"))).containsExactly("0440 0:2000");
        assertThat(result.findings()).contains("mode-widened", "fsgroup-ignored");
        assertThat(result.json().get("unknowns")).isEmpty();
        assertThat(result.out()).doesNotContain("hunter2", "aHVudGVyMg");
    }

    @Test
    void aViewerGetsTheSameModeAndIsToldWhatIsHidden() {
        Result result =
                cluster.explain("pod/demo", "--as", "viewer", "-o", "json").exits(0);

        assertThat(result.texts(stat("/etc/key/*"))).containsExactly("0440 0:2000");
        assertThat(result.findings()).contains("mode-widened").doesNotContain("source-missing");
        assertThat(result.texts(".unknowns[].settledBy"))
                .anyMatch(command -> command.startsWith("kubectl describe secret key"))
                .anyMatch(command -> command.startsWith("kubectl get persistentvolume "));
    }

    @Test
    void bindingsAreListedOrMarkedUnknown() {
        assertThat(cluster.explain("sa/viewer").exits(0).out())
                .contains(
                        "ClusterRole view from RoleBinding " + cluster.namespace() + "/viewer",
                        "that every account has");
        assertThat(cluster.explain("sa/viewer", "--can", "get pods/exec")
                        .exits(0)
                        .out())
                .contains(
                        "/viewer cannot get pods/exec", "allows it on pods, not pods/exec", "an access review agrees");
        assertThat(cluster.explain("rolebinding/viewer").exits(0).out())
                .contains("gives ClusterRole view to ServiceAccount");
        assertThat(cluster.explain("pod/demo", "--as", "viewer").exits(0).out())
                .contains("[mode-widened]", "unknown: you may not read clusterrolebindings or rolebindings");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "-A", "--as=viewer"})
    void aSnapshotGivesWhatLiveWould(String flag, @TempDir Path folder) throws IOException {
        String flags = " -n " + cluster.namespace() + (flag.startsWith("--as") ? " " + flag : "");
        String saved = cluster.shell()
                .run((Settings.product() + " snapshot --config-map-values " + flag + flags).split(" +"))
                .exits(0)
                .out();
        Files.writeString(folder.resolve("cluster.yaml"), saved);
        Shell shell = cluster.shell()
                .at(folder)
                .reading(cluster.fill(Fixtures.DEMO).replaceFirst("(?s).*(apiVersion: v1\nkind: Pod\n.*?---\n).*", "$1")
                        + pod("lost", "[x]", "absent"));
        String answer =
                "del(.. | .source?, .because?, .help?, .accounts?, .notEvaluated?) | .workloads[], .findings[], .unknowns[].object | tostring";

        Result offline = shell.with("KUBECONFIG", "/dev/null")
                .secperm(("explain -f - -o json --given cluster.yaml -n " + cluster.namespace()).split(" "));

        assertThat(offline.texts(answer))
                .isEqualTo(shell.secperm(("explain -f - -o json --live" + flags).split(" "))
                        .texts(answer));
        assertThat(offline.findings().contains("source-missing")).isEqualTo(!flag.startsWith("--as"));
        assertThat(saved).doesNotContain("hunter2", "aHVudGVyMg");
        if (flag.isEmpty()) {
            String secrets = Json.query(Json.documents(saved), ".items |= map(select(.kind == \"Secret\"))")
                    .get(0)
                    .toString();
            assertThat(shell.reading(secrets)
                            .run("kubectl", "apply", "--validate=false", "-f", "-")
                            .exits(1)
                            .err())
                    .contains("Conflict");
        }
    }

    @Test
    void selectorsFindThePodInOneNamespaceOrAll() {
        String demo = "Pod/" + cluster.namespace() + "/demo";

        assertThat(cluster.explain("pods", "-l", "app=demo", "-o", "json").texts(".workloads[].object"))
                .containsExactly(demo);
        assertThat(cluster.explain("pods", "-A", "-l", "app in (demo)", "-o", "json")
                        .texts(".workloads[].object"))
                .contains(demo);
        assertThat(cluster.explain("pods", "-A", "--as", "viewer").exits(3).err())
                .contains("forbidden")
                .hasLineCount(1);
        assertThat(cluster.explain("pod", "nobody").exits(2).err()).contains("does not exist");
    }

    @Test
    void aFileIsJudgedAgainstTheClusterOnlyWithLive() {
        Shell shell = cluster.shell().reading(pod("file", "[sleep, '9']", "absent"));

        assertThat(shell.secperm("explain", "-f", "-", "-o", "json").exits(0).findings())
                .doesNotContain("source-missing");
        assertThat(shell.secperm("explain", "-f", "-", "--live", "-n", cluster.namespace(), "-o", "json")
                        .exits(1)
                        .findings())
                .contains("source-missing");
    }

    @Test
    void aPendingPodIsExplained() {
        cluster.apply(pod("pending", "[sleep, '9']", "absent"));

        assertThat(cluster.explain("pod", "pending", "-o", "json").exits(1).findings())
                .contains("source-missing");
    }

    @Test
    void observingSettlesWhatAViewerCouldNotKnow() {
        Result result = cluster.explain("pod", "demo", "--observe", "-o", "json");

        assertThat(result.texts(stat("/data"))).containsExactly("0755 0:0");
        assertThat(result.texts(".findings[] | select(.id == \"directory-unwritable\") | .conditions | length"))
                .containsExactly("0");
        assertThat(cluster.explain("pod", "demo", "--observe").out())
                .contains("observed, as predicted")
                .doesNotContain("observed; predicted");
        assertThat(cluster.explain("pod", "demo", "--observe", "--as", "viewer").out())
                .contains("you may not exec into it");
    }

    @Test
    void aCrashLoopKeepsThePredictionAndPrintsACopyThatCanBeObserved() {
        cluster.apply(pod("crashing", "[no-such-program]", "key"));
        cluster.await("pod/crashing", "(.status.containerStatuses[0].restartCount // 0) > 0");

        Result result = cluster.explain("pod", "crashing", "--observe", "-o", "json");
        assertThat(result.texts(stat("/key/keyfile"))).containsExactly("0440 0:2000");
        List<String> steps = result.texts(".unknowns[].settledBy | select(startswith(\"kubectl debug\"))")
                .get(0)
                .lines()
                .toList();

        cluster.shell().run("sh", "-c", steps.get(0)).exits(0);
        cluster.awaitRunning("crashing-debug");
        assertThat(cluster.shell()
                        .secperm(steps.get(1).replace("kubectl secperm ", "").split(" "))
                        .out())
                .contains("/key/keyfile", "observed, as predicted");
    }

    @Test
    void noCopyIsOfferedOfAContainerThatWaitsForAFailingInitContainer() {
        cluster.apply(
                "{apiVersion: v1, kind: Pod, metadata: {name: waiting}, spec: {initContainers: [{name: first, image: $IMAGE, imagePullPolicy: IfNotPresent, command: ['false']}], containers: [{name: app, image: $IMAGE}], restartPolicy: Never}}");
        cluster.await("pod/waiting", ".status.phase == \"Failed\"");

        assertThat(cluster.explain("pod", "waiting", "--observe", "-o", "json")
                        .texts(".unknowns[] | select(.what | contains(\"container app really\")) | .settledBy"))
                .containsExactly("--observe, once that has finished");
    }

    @Test
    void completesNamesFromTheCluster() {
        Shell shell = cluster.shell();
        String namespace = cluster.namespace();

        assertThat(shell.throughLauncher()
                        .secperm("__complete", "explain", "-n", namespace, "pod", "de")
                        .out())
                .isEqualTo("demo\n:4\n");
        assertThat(shell.throughLauncher()
                        .secperm("__complete", "explain", "-n", namespace, "pod/demo", "-c", "")
                        .out())
                .isEqualTo("app\n:4\n");
        assertThat(shell.throughLauncher()
                        .secperm("__complete", "explain", "-n", namespace)
                        .out())
                .isEqualTo(namespace + "\n:4\n");
        assertThat(shell.throughLauncher()
                        .secperm("__complete", "explain", "--context", "")
                        .out())
                .contains(cluster.kubectl("config", "current-context"));
    }

    private static String pod(String name, String command, String secret) {
        return cluster.fill("""
            apiVersion: v1
            kind: Pod
            metadata: {name: %s}
            spec:
              securityContext: {runAsUser: 999, fsGroup: 2000}
              containers:
              - {name: app, image: $IMAGE, imagePullPolicy: IfNotPresent, command: %s, volumeMounts: [{name: key, mountPath: /key}]}
              volumes: [{name: key, secret: {secretName: %s, defaultMode: 256}}]
            """.formatted(name, command, secret));
    }
}
