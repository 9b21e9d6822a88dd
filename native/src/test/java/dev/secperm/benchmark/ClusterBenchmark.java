package dev.secperm.benchmark;

import dev.secperm.harness.Cluster;
import dev.secperm.harness.Json;
import dev.secperm.live.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

/** Times the binary on a cluster that it fills with pods and bindings, and prints a table of docs/performance.md. It passes or fails nothing. */
@Isolated
class ClusterBenchmark {
    private static final int REPLICAS = 10;
    private static final String DEPLOYMENT = """
        {apiVersion: apps/v1, kind: Deployment, metadata: {name: app%1$d}, spec: {replicas: %2$d, selector: {matchLabels: {app: app%1$d}}, template: {metadata: {labels: {app: app%1$d}},
         spec: {schedulerName: none, securityContext: {runAsUser: %3$d, fsGroup: 2000}, volumes: [{name: key, secret: {secretName: app%1$d, defaultMode: 256}}, {name: settings, configMap: {name: app%1$d}}, {name: tmp, emptyDir: {}}],
          containers: [{name: app, image: "example.com/app:%1$d", args: [%4$s], volumeMounts: [{name: key, mountPath: /key}, {name: settings, mountPath: /etc/app}, {name: tmp, mountPath: /tmp}]}]}}}}""";

    @TempDir
    Path folder;

    @Test
    void measure() throws IOException {
        try (Cluster cluster = Fixtures.withDemo()) {
            Comparison table = new Comparison(cluster.shell().at(folder));
            List<Comparison.Cost> costs = new ArrayList<>();
            for (int pods : List.of(500, 5_000)) {
                for (int from = costs.isEmpty() ? 0 : 50; from < pods / REPLICAS; from += 50) {
                    int wanted = (from + 50) * REPLICAS;
                    create(cluster, IntStream.range(from, from + 50).boxed().flatMap(ClusterBenchmark::workload));
                    cluster.await("replicasets", "([.items[].status.replicas] | add) == " + wanted);
                }
                costs.add(table.add(
                        String.format(Locale.ROOT, "%,d live pods", pods),
                        "explain pod -A",
                        "kubectl get pods -A -o json",
                        5));
            }
            table.noteGrowth(costs.get(0), costs.get(1));
            Files.writeString(
                    folder.resolve("label.yaml"),
                    cluster.fill(
                            "{apiVersion: v1, kind: Namespace, metadata: {name: $NS, labels: {pod-security.kubernetes.io/enforce: restricted}}}"));
            table.add(
                    "`impact` that refuses all 5,000 pods",
                    "impact -f label.yaml --live -A",
                    "kubectl get pods -A -o json",
                    5);

            create(
                    cluster,
                    IntStream.range(0, 5_000)
                            .mapToObj(i -> "{apiVersion: rbac.authorization.k8s.io/v1, kind: "
                                    + (i % 2 == 0 ? "Cluster" : "") + "RoleBinding, metadata: {name: $NS-" + i
                                    + ", labels: {of: $NS}}, roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}, subjects: [{kind: ServiceAccount, namespace: $NS, name: "
                                    + (i % 500 == 0 ? "default" : "a" + i) + "}]}"));
            String namespace = " -n " + cluster.namespace();
            table.add(
                    "A live pod, among 5,000 bindings",
                    "explain pod demo" + namespace,
                    "kubectl get clusterrolebindings,rolebindings -o json" + namespace,
                    10);
            table.print("cluster-benchmark.md");
            cluster.kubectl(
                    "delete",
                    "--raw",
                    "/apis/rbac.authorization.k8s.io/v1/clusterrolebindings?labelSelector=of%3D" + cluster.namespace());
        }
    }

    /** One in ten has a fault. */
    private static Stream<String> workload(int i) {
        return Stream.of(
                "{apiVersion: v1, kind: Secret, metadata: {name: app" + i + "}, stringData: {key: x}}",
                "{apiVersion: v1, kind: ConfigMap, metadata: {name: app" + i + "}, data: {app.conf: x}}",
                DEPLOYMENT.formatted(
                        i,
                        REPLICAS,
                        1000 + i,
                        i % 10 == 0 ? "mongod, --keyFile, /key/key" : "--config, /etc/app/app.conf"));
    }

    private static void create(Cluster cluster, Stream<String> objects) {
        cluster.shell()
                .reading(Json.list(objects.map(cluster::fill).map(Json::yaml).toList()))
                .run("kubectl", "create", "--validate=false", "-n", cluster.namespace(), "-f", "-")
                .exits(0);
    }
}
