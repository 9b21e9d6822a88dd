package dev.secperm.plugin.commands;

import static org.assertj.core.api.Assertions.assertThat;

import dev.secperm.harness.Json;
import dev.secperm.harness.Result;
import dev.secperm.harness.TestChart;
import dev.secperm.harness.Tree;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each test is one way in which charts take their values. The real helm renders what the fix has written. */
class ChartValuesTest {
    private static final String FIX = "--chart app --values my.yaml";
    private static final String RENDER = "helm template app --values my.yaml";
    private static final String USER = "identity: {runAsUser: 1000, runAsGroup: 1000}\n";
    private static final String RESTRICTED =
            "{apiVersion: v1, kind: Namespace, metadata: {name: default, labels: {pod-security.kubernetes.io/enforce: restricted}}}";

    private Tree tree;

    @BeforeEach
    void setUp(@TempDir Path folder) {
        Tree.needs("helm");
        tree = new Tree(folder);
    }

    private void chart(String values, String pod, String container, String mode) {
        TestChart.write(tree, "app", values, TestChart.workload("app", pod, container, mode));
    }

    /** Fixes these values, checks that nothing else has changed and that the chart is cured, and returns them. */
    private String cured(String values, String flags) {
        tree.write("my.yaml", values);
        assertThat(tree.fix(0, FIX + flags)).containsExactly("my.yaml");
        assertThat(tree.judge(RENDER).texts(".findings[] | select(.severity != \"info\") | .id"))
                .isEmpty();
        return tree.read("my.yaml");
    }

    @Test
    void aValueIsShownAtItsLineAndMendedThere() {
        TestChart.ordinary(tree, "app");
        tree.write("my.yaml", "# ours\ntls:\n  bits: 400  # owner only\nreplicas: 2\n");

        Result report = tree.explain(FIX).matchesSchema();

        assertThat(report.texts(".findings[] | \"\\(.id) \\(.source.file):\\(.source.line)\""))
                .contains("mode-decimal my.yaml:3");
        assertThat(tree.shell()
                        .secperm("explain", "--chart", "app", "--values", "my.yaml")
                        .out())
                .contains("my.yaml:3 (app/templates/t0.yaml)");
        assertThat(
                        tree.explain(FIX + " -o sarif")
                                .texts(
                                        ".runs[0].results[0].locations[0].physicalLocation | .artifactLocation.uri, .region.startLine"))
                .containsExactly("my.yaml", "3");
        assertThat(cured(tree.read("my.yaml"), "")).isEqualTo("# ours\ntls:\n  bits: 256  # owner only\nreplicas: 2\n");
    }

    @Test
    void anOctalModeIsNoMistakeAlthoughHelmRendersItInDecimal() {
        TestChart.ordinary(tree, "app");
        tree.write("my.yaml", "tls: {bits: 0620}\n");

        assertThat(tree.judge(RENDER).findings()).contains("mode-decimal");
        assertThat(tree.explain(FIX).findings()).doesNotContain("mode-decimal");
    }

    @Test
    void aKeyIsFoundByWhereItLandsAndNotByItsName() {
        chart(
                "securityContext: {runAsUser: 1000, runAsGroup: 1000}\npodSecurityContext: {}\nwhatever: {}\n",
                "securityContext: {{ toYaml .Values.whatever | nindent 8 }}\nnodeSelector: {{ toJson .Values.podSecurityContext }}",
                "securityContext: {{ toJson .Values.securityContext }}",
                "0400");

        assertThat(cured("", "")).isEqualTo("whatever:\n  fsGroup: 1000\n");
    }

    @Test
    void aFieldMovesToTheLevelThatHasAKey() {
        tree.write("ns.yaml", RESTRICTED);
        chart(
                "own: {runAsUser: 1000}\n",
                "securityContext: {fsGroup: 1000}",
                "securityContext: {{ toJson .Values.own }}",
                "0440");

        assertThat(cured("", " --unsafe --given ns.yaml")).contains("runAsNonRoot: true", "type: RuntimeDefault");
        assertThat(tree.explain(FIX + " --given ns.yaml").findings()).isEmpty();
    }

    @Test
    void aKeyThatReplacesTheDefaultBlockTakesItsFieldsAlong() {
        chart("identity: {}\n", """
            securityContext:
            {{- if .Values.identity }}{{ toYaml .Values.identity | nindent 8 }}
            {{- else }}
              runAsUser: 1000
              runAsGroup: 1000
              runAsNonRoot: true
            {{- end }}""", "", "0400");

        assertThat(cured("", "")).contains("runAsUser: 1000", "runAsNonRoot: true", "fsGroup: 1000");
    }

    @Test
    void aDefaultIsRemovedWithNull() {
        chart("identity: {runAsUser: 1000, fsGroup: 1000}\n", TestChart.IDENTITY, "", "0444");
        tree.write("my.yaml", "identity:\n  fsGroupChangePolicy: Always\n");

        assertThat(tree.fix(0, FIX + " --openshift --unsafe -n shop")).containsExactly("my.yaml");
        assertThat(tree.read("my.yaml")).contains("runAsUser: null", "fsGroup: null", "fsGroupChangePolicy: Always");
        assertThat(tree.shell().run(RENDER.split(" ")).out()).doesNotContain("1000");
    }

    @Test
    void aListIsWrittenWhole() {
        TestChart.ordinary(tree, "app");
        tree.write("base.yaml", """
            disks:
            - {name: one, emptyDir: {}}
            - {name: two, secret: {secretName: two, defaultMode: 440}}
            mounts: [{name: one, mountPath: /one}, {name: two, mountPath: /two}]
            """);
        tree.write("my.yaml", "# the last file\n");

        assertThat(tree.fix(0, "--chart app --values base.yaml --values my.yaml"))
                .containsExactly("my.yaml");
        assertThat(Json.texts(Json.yaml(tree.read("my.yaml")), ".disks[] | .name, .secret.defaultMode // empty"))
                .containsExactly("one", "two", "288");
        assertThat(tree.read("my.yaml")).startsWith("# the last file\n").contains("288  # 0440");
    }

    @Test
    void aListInAStringIsEditedThere() {
        chart(
                "identity: {runAsUser: 1000, fsGroup: 1000}\nmore: \"\"\n",
                TestChart.IDENTITY,
                "",
                "0440\n      {{- tpl .Values.more . | nindent 6 }}");

        assertThat(cured(
                        "more: |\n  # the key\n  - name: two\n    secret: {secretName: two, defaultMode: 440}\nmounts: [{name: two, mountPath: /two}]\n",
                        ""))
                .startsWith(
                        "more: |\n  # the key\n  - name: two\n    secret: {secretName: two, defaultMode: 288}  # 0440\nmounts:");
    }

    @Test
    void aKeyThatTheValuesDoNotListIsFoundInTheTemplate() {
        chart(
                "",
                "{{- with .Values.hidden.identity }}\nsecurityContext: {{ toYaml . | nindent 8 }}\n{{- end }}",
                "securityContext: {runAsUser: 1000, runAsGroup: 1000}",
                "0400");

        assertThat(cured("hidden: {note: x}\n", "")).isEqualTo("hidden: {note: x, identity: {fsGroup: 1000}}\n");
    }

    @Test
    void aBlockThatIsSwitchedOffIsSwitchedOn() {
        chart(
                "identity: {wanted: false, fsGroup: 5}\n",
                "{{- if .Values.identity.wanted }}\nsecurityContext: {{ omit .Values.identity \"wanted\" | toJson }}\n{{- end }}",
                "securityContext: {runAsUser: 1000, runAsGroup: 1000}",
                "0400");

        assertThat(cured("", "")).contains("wanted: true", "fsGroup: 1000");
    }

    @Test
    void aSubchartsKeyStandsUnderItsAlias() {
        TestChart.write(tree, "app/charts/db", USER, TestChart.workload("db", TestChart.IDENTITY, "", "0400"));
        tree.write(
                "app/Chart.yaml",
                "{apiVersion: v2, name: app, version: 1.0.0, dependencies: [{name: db, alias: store, version: 1.2.3}]}");

        assertThat(cured("", "")).isEqualTo("store:\n  identity:\n    fsGroup: 1000\n");
    }

    @Test
    void marksThatBreakTheChartOrItsSchemaAreLeftOut() {
        chart(
                USER + "strict: []\nother: {}\n",
                "{{- if or .Values.strict .Values.other }}{{ fail \"no\" }}{{ end }}\n" + TestChart.IDENTITY,
                "",
                "0400");
        tree.write(
                "app/values.schema.json",
                "{\"properties\": {\"identity\": {\"additionalProperties\": {\"type\": \"integer\"}}}}");

        assertThat(cured("", "")).isEqualTo("identity:\n  fsGroup: 1000\n");
    }

    @Test
    void randomValuesAreNoSideEffect() {
        TestChart.write(
                tree,
                "app",
                USER,
                TestChart.workload(
                                "app", TestChart.IDENTITY, "env: [{name: SEED, value: s{{ randAlphaNum 12 }}}]", "0400")
                        .replace("}}-app", "}}-{{ randAlpha 8 | lower }}"),
                "{apiVersion: v1, kind: Secret, metadata: {name: pw}, stringData: {pw: p{{ randAlphaNum 12 }} }}");
        tree.write("my.yaml", "");

        assertThat(tree.fix(0, FIX)).containsExactly("my.yaml");
        assertThat(tree.read("my.yaml")).isEqualTo("identity:\n  fsGroup: 1000\n");
    }

    @Test
    void aKeyThatAlsoChangesAHealthyWorkloadIsUnsafe() {
        TestChart.write(
                tree,
                "app",
                USER,
                TestChart.workload("a", TestChart.IDENTITY, "", "0400"),
                TestChart.workload("b", TestChart.IDENTITY, "", "0444"));
        tree.write("my.yaml", "");

        assertThat(tree.shell().secperm(("fix " + FIX).split(" ")).err())
                .contains("unsafe fix", "also changes securityContext.fsGroup of Deployment default/release-name-b");
        assertThat(tree.fix(1, FIX)).isEmpty();
        assertThat(cured("", " --unsafe")).contains("fsGroup: 1000");
    }

    @Test
    void aKeyThatCuresBothItsWorkloadsIsSafe() {
        TestChart.write(
                tree,
                "app",
                USER,
                TestChart.workload("a", TestChart.IDENTITY, "", "0400"),
                TestChart.workload("b", TestChart.IDENTITY, "", "0400"));

        assertThat(cured("", "")).isEqualTo("identity:\n  fsGroup: 1000\n");
    }

    @Test
    void aKeyThatWouldBreakAnotherWorkloadIsNotUsed() {
        TestChart.write(
                tree,
                "app",
                "identity: {}\n",
                TestChart.workload(
                        "a", TestChart.IDENTITY, "securityContext: {runAsUser: 1000, runAsGroup: 1000}", "0400"),
                TestChart.workload(
                        "db",
                        TestChart.IDENTITY,
                        "securityContext: {runAsUser: 0}\ncommand: [mongod, --keyFile, /etc/tls/key]",
                        "0400"));
        tree.write("my.yaml", "");
        assertThat(tree.explain(FIX).findings()).containsExactly("file-unreadable");

        Result result = tree.shell().secperm(("fix --unsafe " + FIX).split(" ")).exits(1);

        assertThat(result.out()).isEmpty();
        assertThat(result.err()).contains("not made", "--post-renderer secperm");
        assertThat(tree.explain(FIX).texts(".findings[].help").get(0)).contains("no setting for that");
    }

    @Test
    void aCureThatTheValuesCanExpressComesFirst() {
        chart("", "securityContext: {runAsUser: 1000}", "", "{{ .Values.bits | default 256 }}");

        assertThat(tree.judge("helm template app").texts(".findings[].help").get(0))
                .contains("fsGroup");
        assertThat(cured("", " --unsafe")).isEqualTo("bits: 288\n");
    }

    @Test
    void aPrivateCopyGoesThroughTheExtraLists() {
        chart(
                "first: []\n",
                "securityContext: {runAsUser: 999, runAsGroup: 999, fsGroup: 999}\ninitContainers: {{ toJson .Values.first }}",
                "command: [mongod, --keyFile, /key/key]",
                "0444");

        assertThat(cured(
                        "disks: [{name: key, secret: {secretName: key, defaultMode: 0400}}]\nmounts: [{name: key, mountPath: /key}]\n",
                        " --unsafe"))
                .contains("copy-key", "key-private");
    }

    @Test
    void aKeyThatWouldStandTwiceInTheOutputIsNotUsed() {
        chart(
                "more: {}\n",
                "securityContext:\n  runAsUser: 1000\n  runAsGroup: 1000\n{{- with .Values.more }}{{ toYaml . | nindent 6 }}{{ end }}",
                "",
                "0400");
        tree.write("my.yaml", "");

        assertThat(tree.fix(1, FIX + " --unsafe")).isEmpty();
    }
}
