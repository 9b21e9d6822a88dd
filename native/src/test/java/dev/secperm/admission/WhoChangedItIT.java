package dev.secperm.admission;

import static org.assertj.core.api.Assertions.assertThat;

import dev.secperm.harness.Cluster;
import dev.secperm.harness.Lane;
import dev.secperm.harness.NeedsCluster;
import dev.secperm.harness.Result;
import dev.secperm.harness.Settings;
import dev.secperm.harness.Shell;
import dev.secperm.live.Fixtures;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.util.Locale;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A webhook that secperm cannot replay changes real pods. */
@ResourceLock(Lane.CLUSTER)
@NeedsCluster
class WhoChangedItIT {
    private static final String CHANGES =
            ".workloads[].admission.changes[] | [.path, .value, .evidence, .suspects[]] | map(tostring) | join(\" \")";
    private static final String WORKLOAD = """
        apiVersion: apps/v1
        kind: %s
        metadata: {name: %s}
        spec:
          selector: {matchLabels: {app: %<s}}
          template:
            metadata: {labels: {app: %<s}}
            spec:
              terminationGracePeriodSeconds: 0
              containers: [{name: app, image: $IMAGE, imagePullPolicy: IfNotPresent, command: [sleep, "3600"], volumeMounts: [{name: key, mountPath: /key}]}]
              volumes: [{name: key, secret: {secretName: key, defaultMode: 256}}]
        """;

    @AutoClose
    private static Cluster cluster;

    @AutoClose
    private static FsGroupWebhook webhook;

    private static String suspected;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException, GeneralSecurityException {
        Settings.required("local");
        cluster = Fixtures.withDemo();
        webhook = new FsGroupWebhook(folder);
        cluster.apply(webhook.configuration());
        cluster.await(
                "the webhook",
                () -> cluster.kubectl("run", "probe", "--image=x", "--dry-run=server", "-o", "json")
                        .contains("4242"));
        suspected = "/spec/securityContext/fsGroup 4242 suspected MutatingWebhookConfiguration//" + cluster.namespace();
    }

    @ParameterizedTest
    @ValueSource(strings = {"Deployment", "StatefulSet", "DaemonSet"})
    void thePodIsComparedWithItsTemplate(String kind) {
        String name = kind.toLowerCase(Locale.ROOT);
        cluster.apply(WORKLOAD.formatted(kind, name));
        cluster.await(
                "pods",
                "[.items[] | select(.metadata.labels.app == \"" + name + "\") | .status.phase] == [\"Running\"]");

        Result admin = cluster.explain("pod", "-l", "app=" + name, "-o", "json");
        assertThat(admin.texts(CHANGES)).containsExactly(suspected);
        assertThat(admin.texts(".findings[] | .severity + \" \" + .message"))
                .containsExactly("warning you asked for 0400, but fsGroup makes it 0440");
        assertThat(cluster.explain("pod", "-l", "app=" + name).out())
                .contains(
                        "set fsGroup 4242, which the template of",
                        "did not ask for; suspected: MutatingWebhookConfiguration");

        Result viewer = cluster.explain("pod", "-l", "app=" + name, "--as", "viewer", "-o", "json");
        assertThat(viewer.texts(CHANGES)).containsExactly("/spec/securityContext/fsGroup 4242 suspected");
        assertThat(viewer.findings()).isEqualTo(admin.findings());
    }

    @Test
    void aBarePodIsComparedWithWhatItsCreatorOwns() {
        cluster.kubectl(
                "run", "bare", "--image=" + cluster.image(), "--image-pull-policy=IfNotPresent", "--", "sleep", "3600");

        assertThat(cluster.explain("pod", "bare", "-o", "json").texts(CHANGES)).containsExactly(suspected);
        assertThat(cluster.explain("pod", "demo", "-o", "json").texts(CHANGES)).isEmpty();
    }

    @Test
    void beforeDeploymentTheWebhookIsListedAndADryRunSettlesIt() {
        Shell shell = cluster.shell().reading(cluster.fill(WORKLOAD.formatted("Deployment", "planned")));
        String namespace = cluster.namespace();

        Result replayed = shell.secperm("explain", "-f", "-", "--live", "-n", namespace, "-o", "json");
        assertThat(replayed.texts(".workloads[0].admission.allowed, .notEvaluated[].object"))
                .containsExactly("null", "MutatingWebhookConfiguration//" + namespace);
        assertThat(shell.secperm("explain", "-f", "-", "--live", "-n", namespace, "--as", "viewer", "-o", "json")
                        .texts(".notEvaluated[].object"))
                .contains("MutatingWebhookConfiguration//")
                .doesNotContain("SecurityContextConstraints//");

        // The server names the token's volume at random, so two runs cannot be compared.
        Result asked =
                shell.run(Settings.product(), "explain", "-f", "-", "--dry-run=server", "-n", namespace, "-o", "json");
        assertThat(asked.texts(CHANGES)).containsExactly(suspected);
        assertThat(asked.out()).contains("admission set fsGroup 4242, which the manifest did not ask for; suspected: ");
        assertThat(asked.texts(".workloads[0].admission.allowed, .findings[].id"))
                .containsExactly("true", "mode-widened");
        assertThat(shell.run(
                                Settings.product(),
                                "admit",
                                "-f",
                                "-",
                                "--dry-run=server",
                                "--pods",
                                "-n",
                                namespace,
                                "-o",
                                "json")
                        .exits(0)
                        .texts(".items[0].spec.securityContext.fsGroup"))
                .containsExactly("4242");
        assertThat(cluster.kubectl("get", "deployments,pods", "-o", "name")).doesNotContain("planned");
    }

    @Test
    void thePrintedCommandProvesItsFixAgainstTheWebhook() {
        cluster.apply(WORKLOAD.formatted("Deployment", "git")
                        .replace(
                                "command:",
                                "env: [{name: GIT_SSH_COMMAND, value: ssh -i /key/id}], securityContext: {runAsUser: 0}, command:")
                        .replace("secretName: key", "secretName: id")
                + "---\n{apiVersion: v1, kind: Secret, metadata: {name: id}, stringData: {id: x}}");
        cluster.await("deployment/git", ".status.readyReplicas == 1");

        String command = cluster.explain("pod", "-l", "app=git", "-o", "json")
                .texts(".findings[0].help")
                .get(0)
                .replaceFirst("(?s).*`kubectl secperm (fix[^`]*)`.*", "$1");

        assertThat(command).endsWith("--dry-run=server");
        assertThat(cluster.shell().secpermOnce(command.split(" ")).out()).contains("initContainers");
        assertThat(cluster.get("deployment/git").at("/metadata/generation").asInt())
                .isOne();
    }

    @Test
    void aRefusedRolloutShowsTheControllersEventBesideTheReplay() {
        try (Cluster strict = new Cluster()) {
            strict.kubectl("label", "namespace", strict.namespace(), "pod-security.kubernetes.io/enforce=restricted");
            strict.apply(WORKLOAD.formatted("Deployment", "refused"));
            strict.await("deployment/refused", "any(.status.conditions[]?; .type == \"ReplicaFailure\")");

            // Each retry has another pod name in its event, so the two builds may not see the same one.
            assertThat(strict.shell()
                            .run(Settings.product(), "explain", "deploy/refused", "-n", strict.namespace())
                            .exits(1)
                            .out())
                    .contains(
                            "error[admission-refused]: Pod Security level restricted refuses the pod",
                            "FailedCreate event says",
                            "violates PodSecurity");
        }
    }

    @Test
    void aRefusalIsOverOnceTheControllerHasMadeAPod() {
        try (Cluster strict = new Cluster()) {
            strict.kubectl("label", "namespace", strict.namespace(), "pod-security.kubernetes.io/enforce=restricted");
            strict.apply("""
                    {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db}, spec: {replicas: 2, selector: {matchLabels: {app: db}},
                     template: {metadata: {labels: {app: db}}, spec: {nodeSelector: {absent: node}, containers: [{name: c, image: $IMAGE}]}}}}
                    """);
            strict.await("a refusal", () -> strict.kubectl("get", "events").contains("FailedCreate"));
            // Timestamps are whole seconds, so the pod must be made in a later second than the last refusal.
            strict.kubectl("scale", "statefulset/db", "--replicas=0");
            strict.await("statefulset/db", ".status.observedGeneration == 2");
            strict.kubectl("label", "namespace", strict.namespace(), "pod-security.kubernetes.io/enforce-");
            Instant later = Instant.now().plusSeconds(2);
            strict.await("a later second", () -> Instant.now().isAfter(later));
            strict.kubectl("scale", "statefulset/db", "--replicas=2");
            strict.await("statefulset/db", ".status.replicas == 1");

            assertThat(strict.kubectl("get", "events")).contains("FailedCreate");
            assertThat(strict.explain("statefulset/db").exits(0).out()).doesNotContain("admission-refused");
        }
    }
}
