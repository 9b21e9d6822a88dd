package dev.secperm.plugin.commands;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.secperm.harness.Json;
import dev.secperm.harness.Result;
import dev.secperm.harness.Settings;
import dev.secperm.harness.Shell;
import dev.secperm.harness.TestChart;
import dev.secperm.harness.Tree;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What --chart does around the values: where it gets the chart, what it writes and prints, and how it fails. */
class ChartCommandTest {
    private static final String BROKEN = "tls:\n  bits: 440\n";

    private Tree tree;
    private Shell shell;

    @BeforeEach
    void setUp(@TempDir Path folder) {
        Tree.needs("helm");
        tree = new Tree(folder);
        shell = tree.shell()
                .with("HELM_CACHE_HOME", folder.resolve("home"))
                .with("HELM_CONFIG_HOME", folder.resolve("home"));
        TestChart.ordinary(tree, "app");
        tree.write("my.yaml", BROKEN);
    }

    @Test
    void withoutAValuesFileTheDiffMakesOneThatGitApplies() {
        tree.write("app/values.yaml", tree.read("app/values.yaml").replace("0440", "440"));
        Map<String, String> before = tree.contents();

        Result diff = shell.secperm("fix", "--chart", "app");
        shell.reading(diff.out()).run("git", "apply").exits(0);

        assertThat(diff.err()).contains("--values secperm-values.yaml");
        assertThat(tree.changedSince(before)).containsExactly("secperm-values.yaml");
        assertThat(tree.explain("--chart app").texts(".findings[0].source | .file, .line"))
                .containsExactly("app/values.yaml", "2");
        assertThat(tree.judge("helm template app -f secperm-values.yaml").findings())
                .isEmpty();
    }

    @Test
    void aSubchartMayBeNamedCrds() {
        TestChart.ordinary(tree, "parent");
        TestChart.write(tree, "parent/charts/crds", "{}");
        tree.write(
                "parent/Chart.yaml",
                "{apiVersion: v2, name: parent, version: 1.0.0, dependencies: [{name: crds, version: 1.2.3}]}");

        assertThat(tree.explain("--chart parent").exits(0).texts(".workloads[].object"))
                .hasSize(1);
    }

    @Test
    void theChartsOwnValuesAreNeverEdited() {
        tree.write("app/values.yaml", tree.read("app/values.yaml").replace("0440", "440"));
        Map<String, String> before = tree.contents();

        shell.at(tree.root().resolve("app"))
                .secpermOnce("fix", "--chart", ".", "--values", "values.yaml", "--write")
                .exits(0);

        assertThat(tree.changedSince(before)).containsExactly("secperm-values.yaml");
    }

    @Test
    void whatSetOverridesIsNotWrittenInVain() {
        Result report = tree.explain("--chart app --set tls.bits=440,password=hunter2");

        assertThat(report.texts(".findings[0].source.file")).containsExactly("<--set>");
        assertThat(report.out()).doesNotContain("hunter2").contains("tls.bits=440");
        assertThat(tree.fix(1, "--chart app --set tls.bits=440 --fail-on warning"))
                .isEmpty();
    }

    @Test
    void theChartSeesTheClustersVersionAndApis() {
        TestChart.write(tree, "app", "", TestChart.workload("app", """
            {{- if not (.Capabilities.APIVersions.Has "security.openshift.io/v1") }}
            securityContext: {runAsUser: 10{{ .Capabilities.KubeVersion.Minor }}}
            {{- end }}""", "", "0444"));

        assertThat(tree.explain("--chart app --kubernetes-version 1.29 --release r -n shop")
                        .texts(".workloads[] | .object, .containers[].uid"))
                .containsExactly("Deployment/shop/r-app", "1029");
        assertThat(tree.explain("--chart app --openshift -n shop").exits(0).err())
                .isEmpty();
        assertThat(shell.reading(shell.run("helm", "template", "app").out())
                        .secperm("explain", "-f", "-", "--openshift", "-n", "shop")
                        .exits(1)
                        .err())
                .contains("--api-versions security.openshift.io/v1");
    }

    @Test
    void noCredentialOfTheValuesIsShown() {
        tree.write("my.yaml", "pin: 123456\n# password: hunter1\ntls:\n  bits: 440\n  phrase: hunter2\n");
        Result diff = shell.secperm("fix", "--chart", "app", "--values", "my.yaml");
        tree.write("app/templates/check.yaml", "{{ fail (print \"weak: \" .Values.tls.phrase) }}");

        Result failure =
                shell.secperm("fix", "--chart", "app", "--values", "my.yaml").exits(2);

        assertThat(diff.out()).contains("+  bits: 288");
        assertThat(failure.err()).contains("weak: (not shown)");
        assertThat(diff.out() + diff.err() + failure.err()).doesNotContain("hunter", "123456");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        missing | a chart needs helm, which is not on PATH
        broken  | app/templates/bad.yaml:1
        slow    | helm template did not finish in 0.3 s
        """)
    void aFailureIsOneLineAndChangesNothing(String fault, String message) {
        tree.write("app/templates/bad.yaml", "{{ .Values.no.such.key }}");
        Path slow = tree.program("helm", "sleep 600");
        Shell faulty = fault.equals("missing")
                ? shell.with("PATH", tree.root())
                : fault.equals("slow") ? shell.withOnPath(slow) : shell;
        Map<String, String> before = tree.contents();

        Result result = faulty.with("TMPDIR", slow)
                .secperm(
                        "fix",
                        "--chart",
                        "app",
                        "--values",
                        "my.yaml",
                        "--write",
                        "--request-timeout",
                        fault.equals("slow") ? "300ms" : "0")
                .exits(2);

        assertThat(result.err()).hasLineCount(1).startsWith("error: ").contains(message);
        assertThat(tree.contents()).isEqualTo(before);
    }

    @Test
    void aChartComesFromAnArchiveOrARepository() throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        List<String> asked = new CopyOnWriteArrayList<>();
        server.createContext("/", exchange -> {
            asked.add(exchange.getRequestURI().getPath());
            Path file = tree.root().resolve("site" + exchange.getRequestURI().getPath());
            byte[] body = Files.isRegularFile(file) ? Files.readAllBytes(file) : new byte[1];
            exchange.sendResponseHeaders(Files.isRegularFile(file) ? 200 : 404, body.length);
            exchange.getResponseBody().write(body);
            exchange.close();
        });
        server.start();
        String address = "http://127.0.0.1:" + server.getAddress().getPort();
        try {
            shell.run("helm", "package", "app", "-d", "site").exits(0);
            shell.run("helm", "repo", "index", "site").exits(0);
            tree.write("repo/release.yaml", """
                {apiVersion: source.toolkit.fluxcd.io/v1, kind: HelmRepository, metadata: {name: ours}, spec: {url: "%s"}}
                ---
                {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: web},
                 spec: {chart: {spec: {chart: app, version: 1.x, sourceRef: {kind: HelmRepository, name: ours}}}, values: {tls: {bits: 440}}}}
                """.formatted(address));

            assertThat(shell.secperm("explain", "-R", "-f", "repo").out()).contains("not-judged", "--pull fetches it");
            assertThat(asked).isEmpty();
            assertThat(shell.secperm(
                                    "explain",
                                    "-R",
                                    "-f",
                                    "repo",
                                    "--pull",
                                    "--registry-mirror",
                                    "corp.example=" + address.substring("http://".length()),
                                    "-o",
                                    "json")
                            .findings())
                    .contains("mode-decimal");

            shell.run("helm", "repo", "add", "ours", address).exits(0);
            for (String chart : List.of("site/app-1.2.3.tgz", "ours/app", address + "/app-1.2.3.tgz")) {
                asked.clear();
                tree.write("my.yaml", BROKEN);
                shell.secpermOnce("fix", "--chart", chart, "--values", "my.yaml", "--write")
                        .exits(0);
                assertThat(tree.read("my.yaml")).contains("bits: 288");
                assertThat(asked).hasSizeLessThan(2);
            }
        } finally {
            server.stop(0);
        }
    }

    @Test
    void theActionAndTheHooksJudgeARepository() {
        tree.write(
                "my repo/pod.yaml",
                shell.run("helm", "template", "app", "-f", "my.yaml").out());
        Shell runner = shell.withOnPath(tree.program("kubectl-secperm", "exec '" + Settings.product() + "' \"$@\""));

        Result step = runner.with("SECPERM_ARGS", "-R -f 'my repo'")
                .with("SECPERM_FAIL_ON", "warning")
                .with("SECPERM_SARIF_FILE", "out.sarif")
                .run(Settings.root().resolve("plugin/bin/github-action").toString());
        Result hook = runner.at(tree.root().resolve("my repo"))
                .run(
                        "sh",
                        "-c",
                        String.join(
                                " ",
                                Json.texts(
                                        Json.yaml(
                                                "hooks:\n" + new Tree(Settings.root()).read(".pre-commit-hooks.yaml")),
                                        ".hooks[0] | .entry, .args[]")));

        assertThat(step.exits(1).out()).contains("mode-decimal");
        assertThat(tree.read("out.sarif")).contains("secperm/v1").doesNotContain("primaryLocationLineHash");
        assertThat(hook.out()).contains("mode-decimal");
    }
}
