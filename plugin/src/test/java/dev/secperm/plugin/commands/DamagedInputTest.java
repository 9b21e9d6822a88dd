package dev.secperm.plugin.commands;

import static org.assertj.core.api.Assertions.assertThat;

import dev.secperm.harness.AnnotatedCase;
import dev.secperm.harness.Result;
import dev.secperm.harness.Settings;
import dev.secperm.harness.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Seeded typos in the examples. They reach the error paths, for which the native binary could lack reflection metadata. */
class DamagedInputTest {
    private static final int COPIES = 3;
    private static final String TYPOS = "[]{}()$'\"\\`*:.,/-+=;&|<>#%! \t09é";
    private static final Pattern VALUE = Pattern.compile("(?m)^[^#\n]*?(?::|-) (\\S.*)$");

    @TempDir
    static Path folder;

    @BeforeAll
    static void damageEachCase() throws IOException {
        Random random = new Random(Long.parseLong(Settings.required("seed")));
        int count = 0;
        for (Path file : AnnotatedCase.all().toList()) {
            String text = Files.readString(file);
            List<MatchResult> values = VALUE.matcher(text).results().toList();
            for (int copy = 0; copy < COPIES; copy++) {
                MatchResult value = values.get(random.nextInt(values.size()));
                Files.writeString(
                        Files.createDirectories(folder.resolve("copy-" + copy)).resolve(count++ + ".yaml"),
                        new StringBuilder(text)
                                .insert(
                                        random.nextInt(value.start(1), value.end(1) + 1),
                                        TYPOS.charAt(random.nextInt(TYPOS.length()))));
            }
        }
    }

    @Test
    void eachErrorHasItsPlaceAndTheRestIsJudged() {
        Result result = Shell.in(folder).secperm("explain", "-R", "-f", ".", "-o", "json");

        assertThat(result.exits(2).matchesSchema().findings()).contains("program-refuses");
        assertThat(result.told("error")).isNotEmpty().allMatch(line -> line.matches("\\S*\\d+\\.yaml:\\d+:\\d+: .+"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"fix --unsafe", "admit", "grant --for psp", "explain apply --actor ci --applier flux"})
    void otherCommandsNameTheDamageToo(String command) {
        Result result = Shell.in(folder).secperm((command + " -R -f .").split(" "));

        assertThat(result.exits(2).told("error")).anyMatch(line -> line.contains(".yaml:"));
    }
}
