package dev.secperm.live;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.secperm.harness.Cluster;
import dev.secperm.harness.Json;
import dev.secperm.harness.Lane;
import dev.secperm.harness.Result;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;

@ResourceLock(Lane.CLUSTER)
class WholeClusterIT {
    private static final String DEPLOYMENT = """
        {apiVersion: apps/v1, kind: Deployment, metadata: {name: %1$s}, spec: {replicas: 3, selector: {matchLabels: {app: %1$s}}, template: {metadata: {labels: {app: %1$s, of: $NS}},
         spec: {schedulerName: none, containers: [{name: c, image: x, volumeMounts: [{name: k, mountPath: /k}]}], volumes: [{name: k, secret: {secretName: %1$s}}]}}}}""";

    @Test
    void replicasFoldIntoTheirWorkloadAndTheFindingsAreSummedUp() {
        try (Cluster cluster = new Cluster()) {
            cluster.apply(Stream.of("well", "ill").map(DEPLOYMENT::formatted).collect(Collectors.joining("\n---\n")));
            // More than a page of pods, with so many Secrets that one list fetches them.
            List<ObjectNode> objects =
                    new ArrayList<>(List.of(Json.yaml("{apiVersion: v1, kind: Secret, metadata: {name: well}}")));
            for (int i = 0; i < 510; i++) {
                ObjectNode pod = Json.yaml(DEPLOYMENT.formatted(i < 50 ? "absent" + i : "well"))
                        .withObject("/spec/template")
                        .put("apiVersion", "v1")
                        .put("kind", "Pod");
                pod.withObject("/metadata").put("name", "bare" + i);
                objects.add(pod);
            }
            cluster.shell()
                    .reading(cluster.fill(Json.list(objects)))
                    .run("kubectl", "create", "--validate=false", "-n", cluster.namespace(), "-f", "-")
                    .exits(0);
            cluster.await("deployments", "[.items[].status.replicas] == [3, 3]");
            String survey = "explain pod -A -l of=" + cluster.namespace();

            Result report = cluster.shell()
                    .secperm((survey + " -o json").split(" "))
                    .exits(1)
                    .matchesSchema();
            String screen = cluster.shell()
                    .inTerminal(120, "secperm " + survey + " --color never")
                    .exits(1)
                    .out();

            assertThat(report.texts(".workloads[] | select(.pods | length > 1) | .object, (.pods | length)"))
                    .containsExactly(
                            "Deployment/" + cluster.namespace() + "/ill",
                            "3",
                            "Deployment/" + cluster.namespace() + "/well",
                            "3");
            assertThat(report.findings()).hasSize(51).containsOnly("source-missing");
            assertThat(screen)
                    .startsWith("\rread 500 pods")
                    .contains("/ill (3 pods")
                    .doesNotContain("/well")
                    .containsPattern("error\\[source-missing] +51 workloads, 53 pods\n\n51 errors in 512 workloads");
        }
    }
}
