package dev.secperm.offline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.secperm.harness.AnnotatedCase;
import dev.secperm.harness.Lane;
import dev.secperm.harness.Result;
import dev.secperm.harness.Settings;
import dev.secperm.harness.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What takes a real terminal, the launcher or Helm. */
@ResourceLock(Lane.OFFLINE)
class TerminalIT {
    private static final String EXAMPLE = "examples/mongodb-keyfile.yaml";

    private final Shell shell = Shell.inRoot();

    @TempDir
    Path folder;

    @Test
    void theLauncherWorksThroughALinkFromAnotherFolder() throws IOException {
        Path link = Files.createSymbolicLink(folder.resolve("kubectl-secperm"), Settings.launcher());
        assertThat(Shell.in(folder).run(link.toString(), "version")).isEqualTo(shell.secperm("version"));
        // JUnit warns of a link that leads out of its folder.
        Files.delete(link);
        assertThat(shell.secperm("version").out()).isEqualTo("secperm " + Settings.required("version") + "\n");
    }

    @ParameterizedTest
    @ValueSource(ints = {60, 100})
    void aTerminalGetsColourAndLinesThatFit(int columns) {
        String printed = shell.inTerminal(columns, "cat " + EXAMPLE + " | secperm explain -f -")
                .out();
        assertThat(printed).contains("\u001b[31;1merror");
        assertThat(printed.replaceAll("\u001b\\[[0-9;]*m", "")
                        .lines()
                        .mapToInt(String::length)
                        .max()
                        .orElseThrow())
                .isBetween(columns - 15, columns);
    }

    @ParameterizedTest
    @ValueSource(strings = {"export NO_COLOR=1; %s", "export TERM=dumb; %s", "%s | cat", "%s --color=never"})
    void colourStaysAwayWhereItIsUnwelcome(String line) {
        assertThat(shell.inTerminal(100, line.formatted("secperm explain -f " + EXAMPLE))
                        .out())
                .contains("error[program-refuses]")
                .doesNotContain("\u001b");
    }

    @ParameterizedTest
    @CsvSource({"y, 0, remove", "ay, 0, copy", "n, 1, none", "q, 1, none", "a\\003, 130, none"})
    void eachFixIsAskedAbout(String keys, int exit, String outcome) throws IOException {
        Path original = AnnotatedCase.FIELD.resolve("files-ssh-root.yaml");
        Path file = Files.copy(original, folder.resolve("app.yaml"));
        // Each key is typed once its prompt has appeared.
        String typist = "n=0; for key in " + keys.replaceAll("(\\\\003|.)", "'$1' ")
                + "; do n=$((n+1)); until [ \"$(grep -c Accept screen)\" -ge $n ] || [ -e done ]; do sleep 0.1; done; sleep 0.5; printf \"$key\"; done; until [ -e done ]; do sleep 0.1; done";
        Shell.in(folder)
                .run(
                        "sh",
                        "-c",
                        "touch screen; (" + typist + ") | { script -qefc \"stty cols 100; '" + Settings.product()
                                + "' fix -f app.yaml -i\" screen; code=$?; touch done; exit $code; }")
                .exits(exit);
        assertThat(folder.resolve("screen")).content().contains("unsafe fix 1 of 2", "cost: ", "\u001b[32m+");
        assertThat(Files.readString(file))
                .matches(text -> outcome.equals(
                        text.contains("initContainers") ? "copy" : text.contains("fsGroup: 2000") ? "none" : "remove"));
    }

    @Test
    void helmRunsThePostRenderer() throws IOException {
        Shell helm = Shell.in(folder)
                .with("HELM_DATA_HOME", folder.resolve("data"))
                .with("HELM_CACHE_HOME", folder.resolve("cache"))
                .withOnPath(Path.of(Settings.product()).getParent());
        assumeTrue(helm.run("sh", "-c", "helm version --short").out().startsWith("v4"), "needs Helm 4");
        Files.copy(
                Settings.root().resolve(EXAMPLE),
                Files.createDirectories(folder.resolve("chart/templates")).resolve("mongo.yaml"));
        Files.writeString(folder.resolve("chart/Chart.yaml"), "{apiVersion: v2, name: mongo, version: 1.0.0}");
        helm.run(
                        "helm",
                        "plugin",
                        "install",
                        Settings.root().resolve("helm/secperm").toString())
                .exits(0);
        String fixed = helm.run(
                        "helm", "template", "chart", "--post-renderer", "secperm", "--post-renderer-args", "--unsafe")
                .exits(0)
                .out();
        assertThat(helm.reading(helm.run("helm", "template", "chart").out())
                        .secperm("explain", "-f", "-", "-o", "json")
                        .findings())
                .containsExactly("program-refuses");
        assertThat(helm.reading(fixed)
                        .secperm("explain", "-f", "-", "-o", "json")
                        .findings())
                .isEmpty();
        assertThat(fixed).contains("keyfile: placeholder");
        String refused = "helm template chart --post-renderer secperm";
        assertThat(List.of(
                        helm.run(refused.split(" ")).exits(1).err(),
                        helm.run("sh", "-c", refused + " 2>&1 | cat").out()))
                .allSatisfy(said -> assertThat(said)
                        .contains("error[program-refuses]", "left out without --unsafe", "no longer rotates"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"C", "C.UTF-8"})
    void aPathWithSpacesAndAccentsOpensInAnyLocale(String locale) {
        // The shell makes the name, since this JVM's own locale may be unable to.
        Result result = Shell.in(folder)
                .with("LC_ALL", locale)
                .with(
                        "POD",
                        "{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c, image: x}]}}")
                .inTerminal(
                        200,
                        "f=$(printf 'caf\\303\\251 pod.yaml'); printf '%s\\n' --- \"$POD\" >\"$f\"; secperm explain -f \"$f\" -o json && secperm explain -f . >/dev/null");

        assertThat(result.exits(0).texts(".workloads[].object")).containsExactly("Pod/default/p");
    }
}
