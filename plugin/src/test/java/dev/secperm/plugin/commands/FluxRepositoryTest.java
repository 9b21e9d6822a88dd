package dev.secperm.plugin.commands;

import static org.assertj.core.api.Assertions.assertThat;

import dev.secperm.harness.Result;
import dev.secperm.harness.TestChart;
import dev.secperm.harness.Tree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** -R on a repository of Flux's, with the real helm and kubectl. */
class FluxRepositoryTest {
    private static final String ALL = "-R -f repo";
    private static final String PLACES = ".findings[] | \"\\(.id) \\(.object) \\(.source.file):\\(.source.line)\"";
    private static final String RELEASE = """
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: {name: web}
        spec:
          releaseName: web
          chart:
            spec: {chart: ./charts/app, sourceRef: {kind: GitRepository, name: flux-system, namespace: flux-system}}
        """;

    private Tree tree;

    @BeforeEach
    void setUp(@TempDir Path folder) {
        Tree.needs("helm", "kubectl");
        tree = new Tree(folder);
        TestChart.ordinary(tree, "repo/charts/app");
    }

    private void kustomization(String cluster, String path, String more) {
        tree.write("repo/clusters/" + cluster + "/apps.yaml", """
            apiVersion: kustomize.toolkit.fluxcd.io/v1
            kind: Kustomization
            metadata: {name: apps, namespace: flux-system}
            spec:
              sourceRef: {kind: GitRepository, name: flux-system}
              targetNamespace: shop
              path: %s
            """.formatted(path) + more.indent(2));
    }

    private void twoClusters() {
        tree.write("repo/apps/base/release.yaml", RELEASE);
        tree.write("repo/apps/base/kustomization.yaml", "resources: [release.yaml]\n");
        for (String cluster : List.of("dev", "prod")) {
            kustomization(cluster, "./apps/" + cluster, "");
            tree.write("repo/apps/" + cluster + "/kustomization.yaml", "resources: [../base]\n");
        }
    }

    @Test
    void eachClusterIsAWorldOfItsOwn() {
        twoClusters();
        tree.write("""
            == repo/apps/prod/kustomization.yaml
            resources: [../base]
            patches: [{path: values.yaml}]
            == repo/apps/prod/values.yaml
            apiVersion: helm.toolkit.fluxcd.io/v2
            kind: HelmRelease
            metadata: {name: web}
            spec:
              values:
                tls: {bits: 440}  # tight
            """);

        Result report = tree.explain(ALL).matchesSchema();

        assertThat(report.err()).isEmpty();
        assertThat(report.texts(".workloads[].deployedBy"))
                .containsExactly(
                        "HelmRelease shop/web via repo/clusters/dev/apps.yaml",
                        "HelmRelease shop/web via repo/clusters/prod/apps.yaml");
        assertThat(report.texts(PLACES))
                .containsExactly("mode-decimal Deployment/shop/web-app repo/apps/prod/values.yaml:6");
        assertThat(tree.fix(0, ALL)).containsExactly("repo/apps/prod/values.yaml");
        assertThat(tree.read("repo/apps/prod/values.yaml")).endsWith("tls: {bits: 288}  # tight\n");
    }

    @Test
    void aSharedBaseIsLeftAsItIs() {
        twoClusters();
        tree.write("repo/apps/prod/kustomization.yaml", "resources: [../base, ns.yaml]\n");
        tree.write(
                "repo/apps/prod/ns.yaml",
                "{apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {pod-security.kubernetes.io/enforce: baseline}}}");
        tree.write(
                "repo/apps/base/release.yaml",
                RELEASE + "  values:\n    identity:\n      seccompProfile: {type: Unconfined}\n");

        assertThat(tree.explain(ALL).texts(".findings[] | .id, .deployedBy"))
                .containsExactly("admission-refused", "HelmRelease shop/web via repo/clusters/prod/apps.yaml");
        assertThat(tree.fix(0, ALL + " --unsafe"))
                .containsExactly("repo/apps/prod/kustomization.yaml", "repo/apps/prod/secperm-helmrelease-web.yaml");
        assertThat(tree.explain(ALL).findings()).isEmpty();
    }

    @Test
    void aFolderThatTwoClustersApplyIsFixedOnce() {
        tree.write("repo/apps/release.yaml", RELEASE + "  values:\n    tls: {bits: 440}\n");
        kustomization("dev", "./apps", "");
        kustomization("prod", "./apps", "");

        assertThat(tree.explain(ALL).findings()).containsExactly("mode-decimal", "mode-decimal");
        assertThat(tree.fix(0, ALL + " --fail-on warning")).containsExactly("repo/apps/release.yaml");
    }

    @Test
    void aDefaultOfTheChartIsRemovedWithNull() {
        tree.write("repo/apps/release.yaml", RELEASE);
        kustomization("prod", "./apps", "");

        assertThat(tree.fix(0, ALL + " --openshift --unsafe")).containsExactly("repo/apps/release.yaml");
        assertThat(tree.read("repo/apps/release.yaml")).contains("runAsUser: null");
    }

    @Test
    void variablesAndValuesComeFromTheRepository() {
        kustomization(
                "prod",
                "./apps",
                "postBuild:\n  substitute: {USER: '2000'}\n  substituteFrom: [{kind: ConfigMap, name: settings}]");
        tree.write("repo/apps/release.yaml", RELEASE + """
              valuesFrom:
              - {kind: ConfigMap, name: more}
              - {kind: Secret, name: absent, optional: true}
              - {kind: Secret, name: absent, valuesKey: pw, targetPath: db.password}
              values:
                identity:
                  runAsUser: ${USER}
                  runAsGroup: ${GROUP:=1}
            """);
        tree.write("""
            == repo/clusters/prod/settings.yaml
            {apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: flux-system}, data: {GROUP: "3000"}}
            == repo/apps/more.yaml
            apiVersion: v1
            kind: ConfigMap
            metadata: {name: more}
            data:
              values.yaml: |
                tls:
                  bits: 440
            """);

        Result report = tree.explain(ALL);

        assertThat(report.texts(".workloads[].containers[] | .uid, .gid")).containsExactly("2000", "3000");
        assertThat(report.texts(PLACES)).containsExactly("mode-decimal Deployment/shop/web-app repo/apps/more.yaml:7");
        assertThat(tree.fix(0, ALL)).containsExactly("repo/apps/release.yaml");
        assertThat(tree.read("repo/apps/release.yaml")).contains("bits: 288", "runAsUser: ${USER}");
    }

    @Test
    void aValueWithATargetPathOutranksTheInlineOne() {
        tree.write("repo/release.yaml", RELEASE + """
              valuesFrom: [{kind: ConfigMap, name: modes, valuesKey: tls, targetPath: tls.bits}]
              values:
                tls: {bits: 288}
            ---
            {apiVersion: v1, kind: ConfigMap, metadata: {name: modes}, data: {tls: "440"}}
            """);

        assertThat(tree.explain(ALL).findings()).containsExactly("mode-decimal");
        assertThat(tree.fix(0, ALL)).isEmpty();
        assertThat(tree.shell().secperm("fix", "-R", "-f", "repo").err()).contains("ConfigMap modes sets tls.bits");
    }

    @Test
    void aTargetPathIntoAListChangesThatItemAlone() {
        tree.write("repo/release.yaml", RELEASE + """
              valuesFrom:
              - {kind: ConfigMap, name: modes, valuesKey: extra, targetPath: "disks[1].secret.defaultMode"}
              - {kind: ConfigMap, name: modes, valuesKey: path, targetPath: "mounts[1].mountPath"}
              values:
                mounts: [{name: a, mountPath: /a}, {name: b, mountPath: /b}]
                disks: [{name: a, emptyDir: {}}, {name: b, secret: {secretName: b, defaultMode: 288}}]
            ---
            {apiVersion: v1, kind: ConfigMap, metadata: {name: modes}, data: {extra: "440", path: /moved}}
            """);

        Result report = tree.explain(ALL);

        assertThat(report.findings()).containsExactly("mode-decimal");
        assertThat(report.texts(".workloads[].containers[].files[].path")).contains("/a", "/moved");
        assertThat(tree.fix(0, ALL)).isEmpty();
        assertThat(tree.shell().secperm("fix", "-R", "-f", "repo").err())
                .contains("ConfigMap modes sets disks[1].secret.defaultMode");
    }

    @Test
    void aFixBesideATargetPathCopiesNothingOfIt() {
        tree.write("repo/release.yaml", RELEASE + """
              valuesFrom:
              - {kind: Secret, name: names, valuesKey: a, targetPath: "disks[0].secret.secretName"}
              - {kind: Secret, name: absent, valuesKey: b, targetPath: "disks[1].secret.secretName"}
              values:
                mounts: [{name: a, mountPath: /a}, {name: b, mountPath: /b}]
                disks: [{name: a, secret: {secretName: inline}}, {name: b, secret: {defaultMode: 440}}]
            ---
            {apiVersion: v1, kind: Secret, metadata: {name: names}, stringData: {a: hidden}}
            """);

        assertThat(tree.fix(0, ALL)).containsExactly("repo/release.yaml");
        assertThat(tree.read("repo/release.yaml")).contains("{secretName: inline}", "{defaultMode: 288}");
    }

    @Test
    void whatAPostRendererBreaksIsShownThereAndGetsAPatch() {
        tree.write("repo/release.yaml", RELEASE + """
              postRenderers:
              - kustomize:
                  patches:
                  - target: {kind: Deployment}
                    patch: |
                      apiVersion: apps/v1
                      kind: Deployment
                      metadata: {name: any}
                      spec: {template: {spec: {volumes: [{name: tls, secret: {defaultMode: 400}}]}}}
            """);

        assertThat(tree.explain(ALL).texts(PLACES))
                .contains("mode-decimal Deployment/default/web-app repo/release.yaml:16");
        assertThat(tree.shell().secperm("fix", "-R", "-f", "repo").err())
                .contains("spec.postRenderers", "defaultMode: 256");
        assertThat(tree.fix(0, ALL)).isEmpty();
    }

    @Test
    void aListOfASecretIsNotCopiedIntoTheRelease() {
        tree.write("repo/release.yaml", RELEASE + """
              valuesFrom: [{kind: Secret, name: hidden}]
            ---
            apiVersion: v1
            kind: Secret
            metadata: {name: hidden}
            stringData:
              values.yaml: |
                disks: [{name: a, csi: {driver: x, volumeAttributes: {key: hunter2}}}, {name: b, secret: {secretName: b, defaultMode: 440}}]
                mounts: [{name: b, mountPath: /b}]
            """);

        Result result = tree.shell().secperm("fix", "-R", "-f", "repo", "--unsafe");

        assertThat(result.out()).isEmpty();
        assertThat(result.err()).contains("not made").doesNotContain("hunter2");
    }

    @Test
    void aPublishedChartComesFromTheShelfIfItsVersionFits() {
        tree.shell().run("helm", "package", "repo/charts/app", "-d", "shelf").exits(0);
        String release =
                RELEASE.replace("./charts/app", "app, version: 'RANGE'").replace("GitRepository", "HelmRepository");

        tree.write("repo/release.yaml", release.replace("RANGE", ">=1.2 <2"));
        assertThat(tree.explain(ALL + " --charts shelf").exits(0).texts(".workloads[].object"))
                .containsExactly("Deployment/default/web-app");
        tree.write("repo/release.yaml", release.replace("RANGE", "2.x"));
        assertThat(tree.explain(ALL + " --charts shelf")
                        .exits(2)
                        .texts(".findings[].message")
                        .get(0))
                .contains("chart app 2.x is not in --charts");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        resources: [../../outside]                                             | outside the repository
        Resources: [../../outside/pod.yaml]                                    | outside the repository
        resources: [link]                                                      | outside the repository
        configMapGenerator: [{name: c, files: [k=../../outside/pod.yaml]}]     | outside the repository
        patchesStrategicMerge: [../../outside/pod.yaml]                        | outside the repository
        transformers: [patcher.yaml]                                           | outside the repository
        resources: ["http://me:hunter2@127.0.0.1:1/pod.yaml"]                  | only --pull fetches
        generators: [plugin.yaml]                                              | runs none
        helmCharts: [{name: app}]                                              | runs no generator
        """)
    void aRepositoryIsNotTrusted(String kustomization, String reason) throws IOException {
        kustomization("prod", "./apps", "");
        tree.write("repo/apps/kustomization.yaml", kustomization);
        tree.write("""
            == outside/kustomization.yaml
            resources: [pod.yaml]
            == outside/pod.yaml
            {apiVersion: v1, kind: Pod, metadata: {name: leaked}, spec: {containers: [{name: c, image: x}]}}
            == repo/apps/patcher.yaml
            {apiVersion: builtin, kind: PatchTransformer, metadata: {name: p}, path: ../../outside/pod.yaml}
            == repo/apps/plugin.yaml
            {apiVersion: x.example/v1, kind: Run, metadata: {name: r, annotations: {config.kubernetes.io/function: "exec: {path: ./run}"}}}
            """);
        Files.createSymbolicLink(
                tree.root().resolve("repo/apps/link"), tree.root().resolve("outside"));
        Files.createSymbolicLink(
                tree.root().resolve("repo/pod.yaml"), tree.root().resolve("outside/pod.yaml"));

        Result report = tree.explain(ALL).exits(2);

        assertThat(report.findings()).containsExactly("not-judged");
        assertThat(report.out()).contains(reason).doesNotContain("leaked", "hunter2");
    }

    @Test
    void aChartWithALinkOutOfTheRepositoryIsNotRendered() throws IOException {
        tree.write("repo/release.yaml", RELEASE);
        Files.createSymbolicLink(tree.root().resolve("repo/charts/app/key"), tree.write("key", "hunter2"));

        assertThat(tree.explain(ALL).texts(".findings[].message").get(0)).contains("leads outside the repository");
    }

    @Test
    void aClusterThatAppliesItsOwnFolderIsFollowedOnce() {
        twoClusters();
        tree.write("repo/clusters/prod/sync.yaml", """
            {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: flux-system, namespace: flux-system},
             spec: {path: ./clusters/prod, sourceRef: {kind: GitRepository, name: flux-system}}}
            ---
            {apiVersion: source.toolkit.fluxcd.io/v1, kind: GitRepository, metadata: {name: flux-system, namespace: flux-system}, spec: {url: "ssh://git@git.example/ours"}}
            ---
            {apiVersion: source.toolkit.fluxcd.io/v1, kind: GitRepository, metadata: {name: theirs, namespace: flux-system}, spec: {url: "https://git.example/theirs"}}
            ---
            {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: theirs, namespace: flux-system},
             spec: {path: ./apps/dev, sourceRef: {kind: GitRepository, name: theirs}}}
            """);

        Result report = tree.explain(ALL).exits(0);

        assertThat(report.texts(".workloads[].object")).hasSize(2);
        assertThat(report.texts(".findings[] | .object, .message"))
                .containsExactly(
                        "Kustomization/flux-system/theirs",
                        "what it deploys was not judged: its source is another repository, https://git.example/theirs");
    }
}
