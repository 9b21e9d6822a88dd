package dev.secperm.live;

import static org.assertj.core.api.Assertions.assertThat;

import dev.secperm.harness.Cluster;
import dev.secperm.harness.NeedsCluster;
import dev.secperm.harness.RealRegistry;
import dev.secperm.harness.Shell;
import dev.secperm.harness.TestChart;
import dev.secperm.harness.Tree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Charts beside a real registry and a real cluster. */
@NeedsCluster
class ChartsIT {
    private Tree tree;

    @BeforeEach
    void setUp(@TempDir Path folder) {
        Tree.needs("helm");
        tree = new Tree(folder);
        TestChart.ordinary(tree, "app");
    }

    @Test
    void aChartComesFromARegistry() throws IOException {
        try (RealRegistry registry =
                new RealRegistry(Files.createDirectory(tree.root().resolve("registry")), false)) {
            Shell shell = tree.shell().with("HELM_CACHE_HOME", tree.root().resolve("home"));
            String address = "oci://" + registry.host() + "/charts";
            shell.run("helm", "package", "app").exits(0);
            shell.run("helm", "push", "app-1.2.3.tgz", address, "--plain-http").exits(0);
            tree.write("my.yaml", "tls: {bits: 440}\n");
            tree.write("repo/web.yaml", """
                {apiVersion: source.toolkit.fluxcd.io/v1, kind: OCIRepository, metadata: {name: app}, spec: {url: "%s/app", ref: {tag: 1.2.3}}}
                ---
                {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: web},
                 spec: {chartRef: {kind: OCIRepository, name: app}, values: {tls: {bits: 440}}}}
                """.formatted(address));

            shell.secpermOnce(
                            "fix",
                            "--chart",
                            address + "/app",
                            "--chart-version",
                            "1.2.3",
                            "--values",
                            "my.yaml",
                            "--write")
                    .exits(0);
            shell.secpermOnce(
                            "fix",
                            "-R",
                            "-f",
                            "repo",
                            "--pull",
                            "--registry-mirror",
                            "corp.example=" + registry.host(),
                            "--write")
                    .exits(0);

            assertThat(tree.read("my.yaml")).contains("bits: 288");
            assertThat(tree.read("repo/web.yaml")).contains("bits: 288");
        }
    }

    @Test
    void aLiveReleaseIsNamedAndItsChartSeesTheCluster() {
        try (Cluster cluster = new Cluster()) {
            Shell shell = cluster.shell()
                    .at(tree.root())
                    .with("HELM_CACHE_HOME", tree.root().resolve("home"));
            tree.write(
                    "app/templates/apis.yaml",
                    "{{ if not (.Capabilities.APIVersions.Has \"apps/v1/StatefulSet\") }}{{ fail \"offline\" }}{{ end }}");
            tree.write(
                    "app/templates/t0.yaml",
                    tree.read("app/templates/t0.yaml").replace("\nspec:\n", "\nspec:\n  replicas: 0\n"));
            tree.write("my.yaml", "tls: {bits: 440}\n");
            shell.run("helm", "install", "web", "app", "-f", "my.yaml", "-n", cluster.namespace())
                    .exits(0);

            assertThat(shell.secperm("fix", "deploy/web-app", "-n", cluster.namespace())
                            .err())
                    .contains("--release web -n " + cluster.namespace() + " --live", "helm get values web");
            assertThat(shell.secperm(
                                    "fix",
                                    "--chart",
                                    "app",
                                    "--values",
                                    "my.yaml",
                                    "--release",
                                    "web",
                                    "-n",
                                    cluster.namespace(),
                                    "--live")
                            .out())
                    .contains("+tls: {bits: 288}");
            assertThat(tree.explain("--chart app").exits(2).err()).contains("offline");
        }
    }

    @Test
    void aLiveWorkloadOfFluxsNamesItsPath() {
        try (Cluster cluster = new Cluster()) {
            Shell shell = cluster.shell().at(tree.root());
            String definition = """
                {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: kustomizations.kustomize.toolkit.fluxcd.io},
                 spec: {group: kustomize.toolkit.fluxcd.io, scope: Namespaced, names: {kind: Kustomization, plural: kustomizations},
                  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
                """;
            shell.reading(definition).run("kubectl", "apply", "-f", "-").exits(0);
            shell.reading(definition)
                    .run("kubectl", "wait", "--for=condition=Established", "-f", "-")
                    .exits(0);
            String workload = shell.run("helm", "template", "web", "app", "--set", "tls.bits=440")
                    .out()
                    .replace(
                            "\nspec:\n",
                            "\n  labels: {kustomize.toolkit.fluxcd.io/name: apps, kustomize.toolkit.fluxcd.io/namespace: "
                                    + cluster.namespace() + "}\nspec:\n  replicas: 0\n");
            shell.reading(
                            workload
                                    + "---\n{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: apps}, spec: {path: ./apps/prod}}")
                    .run("kubectl", "apply", "-n", cluster.namespace(), "-f", "-")
                    .exits(0);

            assertThat(shell.secperm("fix", "deploy/web-app", "-n", cluster.namespace())
                            .err())
                    .contains("under ./apps/prod", "fix -R -f .");
        }
    }
}
