package dev.secperm.plugin.commands;

import static org.assertj.core.api.Assertions.assertThat;

import dev.secperm.harness.TestChart;
import dev.secperm.harness.Tree;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** -R on a repository of Argo CD's, with the real helm and kubectl. */
class ArgoRepositoryTest {
    private static final String ALL = "-R -f .";
    private static final String POD = """
        apiVersion: v1
        kind: Pod
        metadata: {name: web}
        spec:
          containers: [{name: c, image: corp.example/c, volumeMounts: [{name: v, mountPath: /v}]}]
          volumes: [{name: v, secret: {secretName: v, defaultMode: 444}}]
        """;

    private Tree tree;

    @BeforeEach
    void setUp(@TempDir Path folder) {
        Tree.needs("helm", "kubectl");
        tree = new Tree(folder);
        TestChart.ordinary(tree, "charts/app");
    }

    private static String application(String name, String source) {
        return """
            apiVersion: argoproj.io/v1alpha1
            kind: Application
            metadata: {name: %s, namespace: argocd}
            spec:
              destination: {namespace: shop}
            """.formatted(name)
                + source.replace("REPO", "repoURL: https://git.example/ours").indent(2);
    }

    private List<String> cure(String flags) {
        assertThat(tree.explain(ALL + flags).findings()).contains("mode-decimal");
        List<String> changed = tree.fix(0, ALL + flags);
        assertThat(tree.explain(ALL + flags).findings()).isEmpty();
        return changed;
    }

    @Test
    void valuesInAStringStayAString() {
        String application = application(
                "web",
                "source:\n  REPO\n  path: charts/app\n  helm:\n    values: |\n      tls:\n        bits: 440\n      other: 1");
        tree.write("apps/web.yaml", application);

        assertThat(tree.explain(ALL).texts(".findings[0] | .object, .source.line"))
                .containsExactly("Deployment/shop/web-app", "12");
        assertThat(tree.shell().secperm("fix", "-R", "-f", ".").out()).contains("+          bits: 288");
        assertThat(cure("")).containsExactly("apps/web.yaml");
        assertThat(tree.read("apps/web.yaml")).isEqualTo(application.replace("440", "288"));
    }

    @Test
    void aValuesFileInTheChartIsOverriddenInTheApplication() {
        tree.write("charts/app/values-prod.yaml", "tls: {bits: 440}\n");
        tree.write(
                "apps/web.yaml",
                application(
                        "web",
                        "source:\n  REPO\n  path: charts/app\n  helm:\n    valueFiles: [values-prod.yaml]\n    parameters: [{name: identity.runAsUser, value: '7'}]"));

        assertThat(cure("")).containsExactly("apps/web.yaml");
        assertThat(tree.read("apps/web.yaml")).contains("valuesObject");
        assertThat(tree.explain(ALL).texts(".workloads[].containers[].uid")).containsExactly("7");
    }

    @Test
    void theValuesFileOfAnotherSourceIsEdited() {
        tree.write("values/web.yaml", "tls: {bits: 440}\n");
        tree.write("apps/web.yaml", application("web", """
            sources:
            - {repoURL: charts.example/ours, chart: app, targetRevision: 1.2.3, helm: {valueFiles: [$ours/values/web.yaml]}}
            - REPO
              ref: ours"""));

        assertThat(cure(" --charts charts")).containsExactly("values/web.yaml");
    }

    @Test
    void anAppOfAppsLeadsToFoldersAndOverlays() {
        tree.write("root.yaml", application("root", "source:\n  REPO\n  path: apps"));
        tree.write(
                "apps/plain.yaml",
                application("plain", "source:\n  REPO\n  path: plain\n  directory: {recurse: true}"));
        tree.write(
                "apps/built.yaml",
                application(
                        "built",
                        "source:\n  REPO\n  path: prod\n  kustomize: {namePrefix: p-, images: ['corp.example/c=corp.example/d:2']}"));
        tree.write("plain/deep/pod.yaml", POD);
        tree.write("base/pod.yaml", POD);
        tree.write("base/kustomization.yaml", "resources: [pod.yaml]\n");
        tree.write("prod/kustomization.yaml", "resources: [../base]\n");

        assertThat(tree.explain(ALL).texts(".workloads[].object, .notChecked.images[]"))
                .containsExactly("Pod/shop/p-web", "Pod/shop/web", "corp.example/c", "corp.example/d:2");
        assertThat(cure(""))
                .containsExactly("plain/deep/pod.yaml", "prod/kustomization.yaml", "prod/secperm-pod-web.yaml");
    }

    @Test
    void aDependencyInTheRepositoryIsUsedWithoutChangingTheChart() {
        tree.write(
                "charts/outer/Chart.yaml",
                "{apiVersion: v2, name: outer, version: 1.0.0, dependencies: [{name: app, version: 1.2.3, repository: 'file://../app'}]}");
        tree.write(
                "apps/web.yaml",
                application(
                        "web",
                        "source:\n  REPO\n  path: charts/outer\n  helm:\n    valuesObject: {app: {tls: {bits: 440}}}"));

        assertThat(cure("")).containsExactly("apps/web.yaml");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        path: charts/app, plugin: {name: x}                       | needs a plugin
        path: ../..                                               | outside the repository
        path: gone                                                | has no folder gone
        path: charts/app, helm: {valueFiles: [../../../x.yaml]}   | outside the repository
        path: charts/app, helm: {valueFiles: ['secrets://x']}     | outside the repository
        path: charts/app, helm: {valueFiles: [gone.yaml]}         | does not exist
        path: charts/app, helm: {valuesObject: {tls: 1}}          | helm template failed
        """)
    void whatCannotBeRenderedIsNotJudged(String source, String reason) {
        tree.write("apps/web.yaml", application("web", "source: {" + source + "}"));

        assertThat(tree.explain(ALL).exits(2).texts(".findings[] | .id + .message"))
                .singleElement()
                .asString()
                .startsWith("not-judged")
                .contains(reason);
    }
}
