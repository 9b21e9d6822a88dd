package dev.secperm.plugin.commands;

import static org.assertj.core.api.Assertions.assertThat;

import dev.secperm.harness.Result;
import dev.secperm.harness.Shell;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

// A completion that times out ends all child processes of this JVM, including those of other tests.
@Isolated
class BadInputTest {
    private static final String POD =
            "apiVersion: v1\nkind: Pod\nmetadata: {name: p}\nspec:\n  containers: [{name: c, image: x}]\n";

    @TempDir
    Path folder;

    static Stream<Arguments> badFiles() {
        return Stream.of(
                Arguments.of("a: [1,\nb: 2\n", "bad.yaml:3:1: not valid YAML"),
                Arguments.of("a:\n\tb: 1\n", "bad.yaml:2:1: not valid YAML: a tab"),
                Arguments.of(
                        POD + "  securityContext: {fsGroup: \"5\"}\n", "bad.yaml:6:30: fsGroup must be a whole number"),
                Arguments.of(POD + "  hostname: {{ .Values.name }}\n", "bad.yaml:6:13: this is an unrendered template"),
                Arguments.of("a: " + "[".repeat(300) + "]".repeat(300), "nested more than 200 deep"),
                Arguments.of(POD.replace("Pod", "pod"), "did you mean Pod in v1?"),
                Arguments.of(POD.replace("Pod", "Deployment"), "did you mean Deployment in apps/v1?"),
                Arguments.of(
                        "{apiVersion: secperm.dev/v1alpha1, kind: mutation}",
                        "did you mean Mutation in secperm.dev/v1alpha1?"),
                Arguments.of(
                        POD.replace("apiVersion: ", "apiVersion:\u00a0"),
                        "bad.yaml:1:12: not valid YAML: this is a no-break space"),
                Arguments.of(
                        "```yaml\n" + POD + "```\n", "bad.yaml:1:1: not valid YAML: this is a Markdown code fence"),
                Arguments.of(POD.replace("name: p", "Name: p"), "bad.yaml:1:1: this Pod has no metadata.name"),
                Arguments.of("kind: Pod\n", "bad.yaml:1:1: not a Kubernetes object: it has no apiVersion"));
    }

    @ParameterizedTest
    @MethodSource("badFiles")
    void namesThePlaceAndStillJudgesTheOtherFiles(String content, String message) throws IOException {
        Files.writeString(folder.resolve("bad.yaml"), content);
        Files.writeString(folder.resolve("good.yaml"), POD);

        Result result = Shell.in(folder)
                .secperm("explain", "-f", "bad.yaml", "-f", "good.yaml", "-o", "json")
                .exits(2);

        assertThat(result.err()).contains(message).hasLineCount(1);
        assertThat(result.texts(".workloads[].object")).containsExactly("Pod/default/p");
        assertThat(result.json().get("errors")).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"explain", "fix", "admit", "grant --for scc"})
    void everyCommandRefusesAMistypedField(String command) {
        Result result = Shell.in(folder)
                .reading("""
                    apiVersion: v1
                    kind: Pod
                    metadata: {name: p}
                    spec:
                      containers: [{name: c, image: x, volumeMounts: [{name: s, mountPath: /s}]}]
                      volumes: [{name: s, secret: {secretName: s, defaultMode: "256"}}]
                    """)
                .secperm((command + " -f -").split(" "))
                .exits(2);

        assertThat(result.err()).contains(":6:60: defaultMode must be a whole number");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        explain -f missing.yaml                   | 2 | missing.yaml:1:1: cannot read it: no such file
        explain -f -                              | 2 | no Kubernetes object
        explain                                   | 2 | say what to explain
        explian                                   | 2 | did you mean explain?
        explain -f - -o xml                       | 2 | --output
        explain -f - --image-user mongo           | 2 | IMAGE=UID
        explain --chart c --values - --error-file - | 2 | read only once
        explain pod.yaml                          | 2 | use -f pod.yaml
        explain pod p --context typo              | 2 | no context "typo"
        explain pod p                             | 3 | no cluster is configured
        rules mode-decimals                       | 2 | did you mean mode-decimal?
        """)
    void aBadCommandGetsItsCauseAndExitCode(String line, int exit, String message) {
        Result result = Shell.in(folder).secperm(line.split(" ")).exits(exit);

        assertThat(result.err()).startsWith("error: ").contains(message);
        assertThat(result.out()).isEmpty();
    }

    @Test
    void aServerThatIsDownOrSilentGivesOneLine() throws IOException {
        String server;
        try (ServerSocket silent = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
            server = "http://127.0.0.1:" + silent.getLocalPort();
            assertThat(Shell.in(folder)
                            .secperm("explain", "pod", "p", "-s", server, "--request-timeout", "300ms")
                            .exits(3)
                            .err())
                    .isEqualTo("error: cannot reach " + server + ": no answer in time\n");
            assertThat(Shell.in(folder)
                            .secperm("__complete", "explain", "-s", server, "pod", "")
                            .exits(0)
                            .out())
                    .isEqualTo(":4\n");
        }
        assertThat(Shell.in(folder)
                        .secperm("explain", "pod", "p", "-s", server)
                        .exits(3)
                        .err())
                .contains("cannot reach", "refused")
                .hasLineCount(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"text", "wide", "json", "yaml", "sarif"})
    void neitherSecretValuesNorControlCharactersReachTheReport(String format) {
        String input = """
            {apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {key: hunter2}}
            ---
            apiVersion: v1
            kind: Pod
            metadata: {name: "p\\e[2J"}
            spec:
              containers: [{name: c, image: x, volumeMounts: [{name: s, mountPath: /s}]}]
              volumes: [{name: s, secret: {secretName: s, defaultMode: 444}}]
            """;

        Result result = Shell.in(folder)
                .reading(input)
                .secperm("explain", "-f", "-", "-o", format)
                .exits(0);

        assertThat(result.out()).contains("[2J").doesNotContain("hunter2", "\u001b");
    }
}
