package dev.secperm.plugin.commands;

import static org.assertj.core.api.Assertions.assertThat;

import dev.secperm.harness.Result;
import dev.secperm.harness.Settings;
import dev.secperm.harness.Shell;
import dev.secperm.harness.Transcript;
import dev.secperm.harness.Tree;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The manual's commands and their output. */
class ManualTest {
    private static final Pattern SESSION =
            Pattern.compile("^\\$ kubectl (secperm .*)\n((?:(?!\\$ |```).*\n)*)", Pattern.MULTILINE);
    private static final Pattern COMMAND =
            Pattern.compile("^(?:.*(?:\\||run:|entry:) )?kubectl secperm ([^|>#\n]*)", Pattern.MULTILINE);

    private static Stream<String> pages() throws IOException {
        return Stream.concat(
                        Stream.of(Settings.root().resolve("README.md")),
                        Files.list(Settings.root().resolve("docs"))
                                .filter(page -> page.toString().endsWith(".md"))
                                .sorted())
                .map(page -> {
                    try {
                        return Files.readString(page);
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                });
    }

    static Stream<Arguments> transcripts() throws IOException {
        return pages().flatMap(page -> SESSION.matcher(page).results())
                .map(transcript -> Arguments.of(transcript.group(1), transcript.group(2)));
    }

    static Stream<String> commands() throws IOException {
        return pages().flatMap(page -> COMMAND.matcher(page).results())
                .map(command -> command.group(1).strip())
                .distinct();
    }

    /** A line of three dots in the manual stands for lines that are left out. */
    @ParameterizedTest(name = "{0}")
    @MethodSource("transcripts")
    void aCommandPrintsWhatTheManualShows(String line, String shown) {
        if (line.contains("--chart")) {
            Tree.needs("helm");
        }
        String printed = transcript(Shell.inRoot()
                .with("NO_COLOR", "1")
                .inProcess(110, Transcript.words(line.substring("secperm ".length()))));

        assertThat(printed)
                .matches(Stream.of(shown.split("(?m)^\\.\\.\\.\n", -1))
                        .map(Pattern::quote)
                        .collect(Collectors.joining("(?s:.*)")));
    }

    @ParameterizedTest
    @MethodSource("commands")
    void everyOtherCommandHasOnlyFlagsThatExist(String line) {
        String help =
                Shell.inRoot().secperm(line.split(" ")[0], "--help").exits(0).out();

        assertThat(help).startsWith("Usage: kubectl secperm " + line.split(" ")[0]);
        assertThat(Stream.of(line.split("[ =]")).filter(word -> word.matches("--?[a-zA-Z].*")))
                .allSatisfy(flag -> assertThat(help).containsPattern(" " + flag + "[ ,=\\[]"));
    }

    /** A stale page is written anew to {@code target}, from where it can be copied. */
    @Test
    void theListOfFindingsComesFromTheRules() throws IOException {
        String page = Shell.inRoot()
                .secperm("rules")
                .out()
                .lines()
                .map(line -> line.split(" +", 3))
                .map(row -> "| [%1$s](findings/%1$s.md) | %2$s | %3$s |\n".formatted((Object[]) row))
                .collect(Collectors.joining(
                        "",
                        "# Findings\n\n`kubectl secperm rules` prints this list, and `rules ID` the page of one.\n\n| Id | Usual severity | Meaning |\n|---|---|---|\n",
                        ""));

        assertThat(Settings.root().resolve("docs/findings.md"))
                .hasSameTextualContentAs(Files.writeString(Path.of("target/findings.md"), page));
    }

    /** On a terminal the notes of `fix` come before its diff, and an error comes last. */
    private static String transcript(Result result) {
        return result.err() + result.out();
    }

    @Test
    void theReadmeShowsWhatItsFirstCommandPrints() {
        String printed = Shell.inRoot()
                .inProcess(110, "explain", "--color", "never", "-f", "examples/mongodb-keyfile.yaml")
                .exits(1)
                .out();
        assertThat(Settings.root().resolve("README.md")).content().contains("```\n" + printed + "```");
    }
}
