package dev.secperm.plugin.commands;

import static org.assertj.core.api.Assertions.assertThat;

import dev.secperm.harness.AnnotatedCase;
import dev.secperm.harness.Result;
import dev.secperm.harness.Shell;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs every example and field case as its header says, and checks what the header promises. */
class AnnotatedCasesTest {
    @ParameterizedTest
    @MethodSource("dev.secperm.harness.AnnotatedCase#all")
    void keepsThePromisesOfItsHeader(Path file, @TempDir Path folder) throws IOException {
        AnnotatedCase written = new AnnotatedCase(file);
        AnnotatedCase given = written.words("run").contains("--images") ? written.copyTo(folder) : written;
        String run = given.header("run").get(0);
        check(given, run);
        given.header("also-with").forEach(more -> check(given, run + " " + more));
    }

    private static void check(AnnotatedCase given, String run) {
        Shell shell = Shell.in(given.file().getParent());
        Result result = shell.secperm((run + " -o json").split(" "));
        List<String> expected = given.words("expect");
        List<String> unexpected = given.words("expect-not");
        List<String> holds = given.header("holds");

        assertThat(expected.size() + unexpected.size() + holds.size())
                .as("promises")
                .isPositive();
        assertThat(result.exit()).as(result.err()).isLessThan(2);
        assertThat(result.err()).doesNotContain("nothing in the error");
        assertThat(result.texts(".findings[]?.id")).containsAll(expected).noneMatch(unexpected::contains);
        if (run.startsWith("explain")) {
            result.matchesSchema();
        }
        holds.forEach(jq -> assertThat(result.texts(jq)).as(jq).containsOnly("true"));
        if (!expected.isEmpty() && !run.startsWith("fix")) {
            assertThat(shell.secperm(run.split(" ")).exits(result.exit()).out())
                    .contains(expected.stream().map(id -> "[" + id + "]").toList());
        }
    }
}
