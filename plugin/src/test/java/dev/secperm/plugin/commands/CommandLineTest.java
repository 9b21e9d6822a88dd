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
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CommandLineTest {
    private static final String EXAMPLE = "examples/mongodb-keyfile.yaml";

    private final Shell shell = Shell.inRoot();

    @Test
    void manyWorkloadsAreReportedInOrderAndAsOneAloneIs() throws IOException {
        String one = Files.readString(Settings.root().resolve(EXAMPLE));
        String many = IntStream.range(0, 300)
                .mapToObj(i -> one.replace("namespace: db", "namespace: n" + i))
                .collect(Collectors.joining("---\n"));
        UnaryOperator<String> explain = input -> shell.reading(input)
                .secperm("explain", "-f", "-")
                .exits(1)
                .out()
                .replaceAll(" +<stdin>:\\d+", "");
        String section = explain.apply(one)
                .replace(
                        "1 error in 1 workload; not checked: the files of 1 image (--pull reads it), the cluster's policies\n",
                        "");

        assertThat(explain.apply(many))
                .startsWith(IntStream.range(0, 300)
                        .mapToObj(i -> section.replace(" db/", " n" + i + "/"))
                        .collect(Collectors.joining()))
                .containsSubsequence(IntStream.range(0, 300)
                        .mapToObj(i -> "\n\nStatefulSet n" + i + "/")
                        .skip(1)
                        .toList())
                .endsWith(
                        "\n\n300 errors in 300 workloads; not checked: the files of 1 image (--pull reads it), the cluster's policies\n");
    }

    @Test
    void aFieldThatIsSetNeverReadsAsRemoved() {
        Result told = shell.reading("""
            ---
            {apiVersion: policies.kubewarden.io/v1, kind: ClusterAdmissionPolicy, metadata: {name: g}, spec: {module: "allowed-fsgroups-psp:v1", mutating: true,
              rules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE]}], settings: {rule: MustRunAs, ranges: [{min: 5, max: 5}]}}}
            ---
            {apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {securityContext: {runAsUser: 1}, containers: [{name: c, image: x}]}}
            """).secperm("explain", "-f", "-");

        assertThat(told.out()).contains("removed runAsUser, set fsGroup 5");
    }

    @Test
    void onlyAnEmptyFolderGetsTheHintToReadDeeper(@TempDir Path folder) throws IOException {
        assertThat(shell.secperm("explain", "-f", folder.toString()).exits(2).err())
                .contains("-R reads folders within folders");

        Path empty = Files.createFile(folder.resolve("empty.yaml"));

        assertThat(shell.secperm("explain", "-f", empty.toString()).exits(2).err())
                .contains("the input holds no Kubernetes object")
                .doesNotContain("-R");
    }

    @Test
    void anEmptyContextIsPointedOut(@TempDir Path folder) throws IOException {
        Path failedExport = Files.createFile(folder.resolve("snapshot.yaml"));

        assertThat(shell.secperm("explain", "-f", EXAMPLE, "--given", failedExport.toString())
                        .exits(1)
                        .err())
                .isEqualTo("note: --given holds no Kubernetes object\n");
    }

    @ParameterizedTest
    @CsvSource({"error, 0", "warning, 1", "info, 1", "never, 0"})
    void failOnSetsTheExitCode(String level, int exit) {
        shell.secperm("explain", "-f", "examples/decimal-mode.yaml", "--fail-on", level)
                .exits(exit);
    }

    @Test
    void yamlHoldsWhatJsonHolds() {
        assertThat((JsonNode) Json.yaml(shell.secperm("explain", "-f", "examples", "-R", "-o", "yaml")
                        .out()))
                .isEqualTo(shell.secperm("explain", "-f", "examples", "-R", "-o", "json")
                        .json());
    }

    @Test
    void aPathOutsideEveryMountBelongsToTheImage() {
        assertThat(shell.secperm("explain", "-f", EXAMPLE, "-c", "mongod", "--path", "/usr/bin")
                        .exits(0)
                        .out())
                .contains("uid 999", "belongs to the image", "readOnlyRootFilesystem")
                .doesNotContain("program-refuses");
    }

    @Test
    void everyListedFindingPrintsItsPage() throws IOException {
        List<String> ids = shell.secperm("rules")
                .out()
                .lines()
                .map(line -> line.split(" ")[0])
                .toList();

        assertThat(ids).contains("program-refuses");
        for (String id : ids) {
            assertThat(shell.secperm("rules", id).out())
                    .isEqualTo(Files.readString(Settings.root().resolve("docs/findings/" + id + ".md")));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"--help", "explain -h", "help rules", "completion --help"})
    void helpReadsAsKubectlWithExamples(String line) {
        assertThat(shell.secperm(line.split(" ")).exits(0).out())
                .startsWith("Usage: kubectl secperm")
                .contains("Examples:");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        ex                                            | explain
        rules mode-d                                  | mode-decimal
        explain --fail                                | --fail-on
        explain -o w                                  | wide
        explain --output=j                            | json
        explain state                                 | statefulset
        explain -f examples/mongodb-keyfile.yaml -c m | mongod
        """)
    void completes(String words, String candidate) {
        assertThat(shell.secperm(("__complete " + words).split(" "))
                        .exits(0)
                        .out()
                        .lines()
                        .map(line -> line.split("\t")[0]))
                .containsExactly(candidate, ":4");
    }

    @ParameterizedTest
    @ValueSource(strings = {"--given", "--chart", "--values", "--charts", "--images", "--error-file"})
    void theShellCompletesFilesAfterAFlagThatTakesOne(String flag) {
        assertThat(shell.secperm("__complete", "explain", flag, "ex")
                        .exits(0)
                        .out()
                        .lines())
                .containsExactly(":0");
    }
}
