package dev.secperm.plugin.commands;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.secperm.harness.Json;
import dev.secperm.harness.Result;
import dev.secperm.harness.Settings;
import dev.secperm.harness.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Public charts that work in production. */
class ChartsTest {
    static Stream<Path> charts() throws IOException {
        return Files.list(Path.of(Settings.required("charts"))).sorted();
    }

    @ParameterizedTest
    @MethodSource("charts")
    void aWorkingChartGivesNoErrorAndFewWarnings(Path chart) throws IOException {
        Result result = Shell.inRoot()
                .reading(Files.readAllBytes(chart))
                .secperm("explain", "-f", "-", "-o", "json")
                .exits(0)
                .matchesSchema();

        assertThat(result.texts(".workloads[].object")).isNotEmpty();
        assertThat(result.texts(".findings[] | select(.severity == \"warning\") | .message"))
                .hasSizeLessThanOrEqualTo(2);
    }

    @Test
    void aFindingNamesItsTemplateAndCanBeSilenced() throws IOException {
        String chart = Files.readString(Path.of(Settings.required("charts"), "traefik-acme.yaml"));
        Shell shell = Shell.inRoot().reading(chart);
        String annotated = Json.query(
                        Json.documents(chart),
                        "(.items[] | select(.spec.template) | .spec.template.metadata.annotations) = {\"secperm.dev/ignore\": \"remount-widens\"}")
                .get(0)
                .toString();

        assertThat(shell.secperm("explain", "-f", "-", "--fail-on", "warning")
                        .exits(1)
                        .out())
                .contains("[remount-widens]", " (traefik/templates/deployment.yaml)");
        assertThat(shell.secperm("explain", "-f", "-", "--fail-on", "warning", "--ignore", "remount-widens")
                        .exits(0)
                        .out())
                .doesNotContain("[remount-widens]")
                .contains("; 1 ignored;");
        assertThat(shell.reading(annotated)
                        .secperm("explain", "-f", "-", "--fail-on", "warning", "-o", "json")
                        .exits(0)
                        .texts(".ignored[].id"))
                .containsExactly("remount-widens");
        assertThat(shell.secperm("fix", "-f", "-", "--ignore", "remount-widens")
                        .exits(0)
                        .out())
                .isEmpty();
    }

    /** Each break is a jq filter on the chart's pod specs. */
    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '~', textBlock = """
    bitnami-postgresql-tls; ; program-refuses; true; .containers[0].volumeMounts |= map(if .name == "postgresql-certificates" then .name = "raw-certificates" else . end)
    bitnami-postgresql-tls; ; file-unreadable; true; .containers[0].securityContext.runAsUser = 2000
    bitnami-postgresql-tls; ; source-missing; false; del(.initContainers)
    bitnami-kafka; ; subpath-missing; false; del(.initContainers)
    bitnami-mongodb; ; program-refuses; true; .containers[0].env += [{name: "MONGODB_EXTRA_FLAGS", value: "--keyFile /opt/bitnami/mongodb/secrets/mongodb-replica-set-key"}]
    bitnami-etcd; ; file-unreadable; true; del(.securityContext.fsGroup)
    bitnami-redis; ; not-executable; true; .volumes |= map(if .configMap then .configMap.defaultMode = 420 else . end)
    bitnami-kafka; ; fsgroup-ignored; false; .volumes |= map(if .name == "logs" then {name, nfs: {server: "s", path: "/"}} else . end)
    bitnami-postgresql-tls; --openshift; admission-refused; true; .
    kube-state-metrics; --openshift; admission-refused; true; .
    promtail; --openshift; admission-refused; false; .
    """)
    void aBrokenChartIsCaughtAndCuredWhereAManifestCanDoThat(
            String chart, String flag, String finding, boolean curable, String edit) throws IOException {
        JsonNode whole = Json.documents(Files.readString(Path.of(Settings.required("charts"), chart + ".yaml")));
        Shell shell = Shell.inRoot()
                .reading(
                        Json.query(whole, "(.items[] | select(.spec.template) | .spec.template.spec) |= (" + edit + ")")
                                .get(0));
        String input = " -f - --fail-on warning" + (flag == null ? "" : " " + flag);

        assertThat(shell.secperm(("explain -o json" + input).split(" "))
                        .exits(1)
                        .findings())
                .contains(finding);
        Result fixed = shell.secperm(("fix --unsafe -o yaml" + input).split(" "));

        assertThat(shell.reading(fixed.out())
                        .secperm(("explain -o json" + input).split(" "))
                        .findings()
                        .contains(finding))
                .isEqualTo(!curable);
        assertThat(fixed.err()).contains(curable ? "fix: " : "no fix: ");
        assertThat(fixed.out()).doesNotContain("1000620000");
    }
}
