package dev.secperm.offline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.secperm.harness.Result;
import dev.secperm.harness.Settings;
import dev.secperm.harness.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs every example and field case as its header says, and checks what the header promises. */
class AnnotatedCasesIT {
    static Stream<Path> cases() throws IOException {
        return Stream.concat(
                        Files.walk(Settings.root().resolve("examples")),
                        Files.list(Path.of("src/test/resources/field").toAbsolutePath()))
                .filter(file ->
                        file.toString().endsWith(".yaml") && !file.toString().endsWith(".given.yaml"))
                .sorted();
    }

    @ParameterizedTest
    @MethodSource("cases")
    void keepsThePromisesOfItsHeader(Path file) throws IOException {
        Shell shell = Shell.in(file.getParent());
        assertThat(header(file, "run")).isNotEmpty();
        String run = header(file, "run").get(0);
        Result result = shell.secperm((run + " -o json").split(" "));
        List<String> expected = words(header(file, "expect"));
        List<String> unexpected = words(header(file, "expect-not"));
        List<String> holds = header(file, "holds");

        assertThat(expected.size() + unexpected.size() + holds.size())
                .as("promises")
                .isPositive();
        assertThat(result.exit()).as(result.err()).isLessThan(2);
        assertThat(result.texts(".findings[]?.id")).containsAll(expected).noneMatch(unexpected::contains);
        holds.forEach(jq -> assertThat(result.texts(jq)).as(jq).containsOnly("true"));
        Result text = shell.secperm(run.split(" ")).exits(result.exit());
        expected.forEach(id -> assertThat(text.out() + text.err()).contains("[" + id + "]"));
    }

    private static List<String> header(Path file, String name) throws IOException {
        String prefix = "# " + name + ": ";
        return Files.readAllLines(file).stream()
                .filter(line -> line.startsWith(prefix))
                .map(line -> line.substring(prefix.length()))
                .toList();
    }

    private static List<String> words(List<String> lines) {
        return lines.stream().flatMap(line -> Stream.of(line.split(" "))).toList();
    }
}
