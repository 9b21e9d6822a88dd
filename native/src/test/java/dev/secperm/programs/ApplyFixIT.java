package dev.secperm.programs;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.secperm.harness.Cluster;
import dev.secperm.harness.Json;
import dev.secperm.harness.Lane;
import dev.secperm.harness.Result;
import dev.secperm.harness.Settings;
import dev.secperm.kubelet.PodGenerator;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceAccessMode;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A real program fails on its key, and runs after {@code fix --apply} and the steps that it prints. */
@ResourceLock(value = Lane.CLUSTER, mode = ResourceAccessMode.READ)
@ResourceLock(Lane.PROGRAMS)
class ApplyFixIT {
    @ParameterizedTest
    @CsvSource({"MONGOD, restricted, 999, 0400", "POSTGRES, restricted, 999, 0644", "SSH, baseline, 0, 0400"})
    void aCrashLoopIsCured(RealProgram program, String level, int uid, String mode, @TempDir Path folder) {
        RealProgram.Installation installation = RealProgram.Installation.fromSettings();
        try (Cluster cluster = new Cluster()) {
            cluster.kubectl("label", "namespace", cluster.namespace(), "pod-security.kubernetes.io/enforce=" + level);
            installation.createKeys(cluster, folder);
            cluster.apply(statefulSet(program.spec(installation, uid, 999, Integer.parseInt(mode, 8)), level));
            assertThat(program.accepted(program.awaitOutcome(cluster, "db-0"))).isFalse();
            cluster.await("pod/db-0", "any(.status.containerStatuses[]; .restartCount > 0)");
            String old = cluster.get("pod/db-0").at("/metadata/uid").asText();

            Result fix = cluster.shell()
                    .run(Settings.product(), "fix", "statefulset/db", "-n", cluster.namespace(), "--apply", "--unsafe")
                    .exits(0);
            assertThat(fix.told("note")).anyMatch(note -> note.startsWith("after an undo"));
            fix.told("next").forEach(step -> cluster.shell().run("sh", "-c", step));

            cluster.await("pods", "[.items[].metadata.uid != \"" + old + "\"] == [true]");
            assertThat(program.awaitOutcome(cluster, "db-0")).matches(program::accepted);
            assertThat(cluster.explain("pod", "db-0", "-o", "json").findings()).doesNotContain("program-refuses");
            cluster.shell().run("sh", "-c", fix.told("undo").get(0)).exits(0);
            assertThat(cluster.explain("sts/db", "-o", "json").findings()).contains("program-refuses");
        }
    }

    @Test
    void whatIsManagedOrImmutableIsNotPatched() {
        try (Cluster cluster = new Cluster()) {
            String spec =
                    "{restartPolicy: %s, securityContext: {runAsUser: 0}, containers: [{name: a, image: $IMAGE, volumeMounts: [{name: v, mountPath: /v}]}], volumes: [{name: v, configMap: {name: kube-root-ca.crt, defaultMode: 440}}]}";
            cluster.apply("""
                apiVersion: batch/v1
                kind: Job
                metadata: {name: once}
                spec: {suspend: true, template: {spec: %s}}
                ---
                apiVersion: apps/v1
                kind: Deployment
                metadata: {name: charted, annotations: {meta.helm.sh/release-name: shop}}
                spec: {replicas: 0, selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: %s}}
                """.formatted(spec.formatted("Never"), spec.formatted("Always")));

            Result result = cluster.shell()
                    .secperm(
                            "fix",
                            "job/once",
                            "deploy/charted",
                            "-n",
                            cluster.namespace(),
                            "--apply",
                            "--fail-on",
                            "warning")
                    .exits(1);

            assertThat(result.err()).contains("would be reverted by Helm", "release shop", "Nothing was deleted");
            assertThat(Json.texts(
                            cluster.get("jobs,deployments"),
                            ".items[].spec.template.spec.volumes[0].configMap.defaultMode"))
                    .containsExactly("440", "440");
            cluster.shell()
                    .reading(result.out())
                    .run("kubectl", "replace", "--force", "-f", "-")
                    .exits(0);
            assertThat(cluster.explain("job/once", "-o", "json").findings()).isEmpty();
        }
    }

    @Test
    void aRealServerAcceptsTheFixesOfGeneratedPods() {
        try (Cluster cluster = new Cluster()) {
            PodGenerator generator = new PodGenerator(Long.parseLong(Settings.required("seed")));
            List<ObjectNode> pods =
                    IntStream.range(0, 80).mapToObj(i -> generator.pod("p" + i)).toList();
            pods.forEach(pod -> pod.withObject("/spec/containers/0")
                    .putArray("command")
                    .add("mongod")
                    .add("--keyFile")
                    .add("/mnt/v0/a"));
            String input = cluster.fill(Stream.concat(PodGenerator.SOURCES.stream(), pods.stream())
                    .map(Json::toYaml)
                    .collect(Collectors.joining()));

            Result fixed = cluster.shell().reading(input).secperm("fix", "-f", "-", "-o", "yaml", "--unsafe");

            assertThat(fixed.out().split("/secperm/from\n", -1)).hasSizeGreaterThan(5);
            assertThat(cluster.shell()
                            .reading(fixed.out())
                            .run("kubectl", "create", "-n", cluster.namespace(), "--dry-run=server", "-f", "-")
                            .exits(0)
                            .out())
                    .hasLineCount(82);
        }
    }

    private static ObjectNode statefulSet(ObjectNode spec, String level) {
        spec.put("terminationGracePeriodSeconds", 0);
        if (level.equals("restricted")) {
            spec.withObject("/securityContext")
                    .setAll(Json.yaml("{runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}"));
            Json.query(spec, "(.initContainers // [])[], .containers[]")
                    .forEach(container -> ((ObjectNode) container)
                            .set(
                                    "securityContext",
                                    Json.yaml("{allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}")));
        }
        ObjectNode set = Json.yaml(
                "{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db}, spec: {selector: {matchLabels: {app: db}}, template: {metadata: {labels: {app: db}}}}}");
        set.withObject("/spec/template").set("spec", spec);
        return set;
    }
}
