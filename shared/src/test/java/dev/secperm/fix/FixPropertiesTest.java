package dev.secperm.fix;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.secperm.engine.Assumptions;
import dev.secperm.engine.Engine;
import dev.secperm.finding.Severity;
import dev.secperm.image.Images;
import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.Difference;
import dev.secperm.manifest.JsonWriter;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Pointer;
import dev.secperm.manifest.Trees;
import dev.secperm.source.text.SourceFile;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FixPropertiesTest {
    private static final Pattern COMMENT = Pattern.compile("# note-\\d+");

    @Test
    void aFixParsesKeepsCommentsCuresAddsNothingAndSettles() {
        FaultyManifests manifests = new FaultyManifests(new Random(1));
        Set<String> titles = new TreeSet<>();
        for (int i = 0; i < 700; i++) {
            String text = manifests.next();
            boolean openshift = i % 5 == 0;
            Repair repair = repair(text, openshift);
            String fixed = write(text, repair);
            Repair again = repair(fixed, openshift);
            repair.fixes().forEach(fix -> titles.add(fix.title().replaceAll("^(\\S+ \\S+).*", "$1")));

            assertThat(Difference.between(repair.body(), again.original().body()))
                    .as(fixed)
                    .isEmpty();
            assertThat(again.fixes()).as(fixed).isEmpty();
            assertThat(comments(fixed)).as(text).containsAll(comments(text));
            assertThat(fixed.contains("\r\n") ? fixed.replace("\r\n", "") : "").doesNotContain("\n");
            List<String> before = serious(
                    Repair.of(engine(text, openshift), repair.original(), FixOptions.ANY, alternatives -> null));
            assertThat(serious(again))
                    .as(text + fixed)
                    .isSubsetOf(before)
                    .hasSizeLessThanOrEqualTo(before.size() - (repair.fixes().isEmpty() ? 0 : 1));
            assertThat(untouchedLines(text, repair))
                    .as(fixed)
                    .isSubsetOf(fixed.lines().map(String::strip).toList());
            assertThat(JsonWriter.text(repair.body())).doesNotContain("\"defaultMode\":511", "0777", "\"add\"");
        }
        assertThat(titles)
                .contains(
                        "give container",
                        "set defaultMode:",
                        "set mode:",
                        "set fsGroup:",
                        "remove fsGroup",
                        "move fsGroup",
                        "write defaultMode:",
                        "set fsGroupChangePolicy:",
                        "point the",
                        "move runAsGroup");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        a: 400  # mine~b: 1                       | /a           | 256 | a: 256  # mine~b: 1
        defaultMode: 0400  # mine                 | /defaultMode | 288 | defaultMode: 288  # 0440  # mine
        defaultMode: 256  # 0400                  | /defaultMode | 288 | defaultMode: 288  # 0440
        v: {mode: 1, x: 'a #b'}                   | /v/mode      | 256 | v: {mode: 256, x: 'a #b'}  # 0400
        a: 'x'~b: "y"                             | /a           | z   | a: 'z'~b: "y"
        a: &m 1~b: *m                             | /a           | 2   | a: &m 2~b: 1
        a: &m 1~b: *m                             | /b           | 2   | a: &m 1~b: 2
        a: &m~  x: 1~b:~  <<: *m~  z: 1           | /a/x         | 2   | a: &m~  x: 2~b:~  <<: *m~  z: 1~  x: 1
        a: &m {x: 1}~b: {<<: *m}                  | /b/x         |     | a: &m {x: 1}~b: {}
        a: &m {x: 1}~b: {<<: *m, z: 1}            | /b/x         |     | a: &m {x: 1}~b: {<<: *m, z: 1, x: null}
        a: 1~a: 2                                 | /a           | 3   | a: 1~a: 3
        l:~- a: 1  # one~  b: 2                   | /l/0/a       |     | l:~- # one~  b: 2
        a:~b: 1                                   | /a/x         | 1   | a:~  x: 1~b: 1
        """)
    void editsOnlyWhatItMust(String before, String path, String value, String after) {
        SourceFile file = SourceFile.of("f", before.replace('~', '\n').getBytes(UTF_8));
        Mapping root = (Mapping) file.documents().get(0);

        Mapping changed = Pointer.parse(path)
                .set(root, value == null ? null : Trees.of("v: " + value).get("v"));

        assertThat(file.with(Map.of(root.at().position(), changed)).text()).isEqualTo(after.replace('~', '\n'));
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void keepsTheEncodingAndItsMark(String encoding) {
        SourceFile file = SourceFile.of("f", "\ufeff# é\r\na: 1\r\n".getBytes(Charset.forName(encoding)));
        Mapping root = (Mapping) file.documents().get(0);

        assertThat(file.with(Map.of(root.at().position(), root.with("b", Nodes.of(2))))
                        .bytes())
                .isEqualTo("\ufeff# é\r\na: 1\r\nb: 2\r\n".getBytes(Charset.forName(encoding)));
    }

    /** All that stands before the workload's template, and the container's image where that has a line of its own. */
    private static List<String> untouchedLines(String text, Repair repair) {
        int first = repair.original().spec().mapping("template").at().position().line();
        return Stream.concat(
                        text.lines().limit(first - 1L),
                        text.lines().filter(line -> line.strip().startsWith("image:")))
                .map(String::strip)
                .toList();
    }

    private static List<String> serious(Repair repair) {
        return repair.left().stream()
                .filter(finding -> finding.severity() != Severity.INFO)
                .map(finding -> finding.type().id() + " " + finding.place().volume())
                .toList();
    }

    private static List<String> comments(String text) {
        return COMMENT.matcher(text).results().map(MatchResult::group).toList();
    }

    private static Engine engine(String text, boolean openshift) {
        return Trees.runner(Trees.objects(text), new Assumptions(Images.NONE, openshift, null))
                .asFetched();
    }

    private static Repair repair(String text, boolean openshift) {
        return Repair.of(engine(text, openshift), Trees.objects(text).get(1), FixOptions.ANY, null);
    }

    private static String write(String text, Repair repair) {
        try {
            return SourceFile.of("test", text.getBytes(UTF_8))
                    .with(Map.of(repair.original().body().at().position(), repair.body()))
                    .text();
        } catch (BadInputException e) {
            throw new AssertionError(
                    text + "\nto "
                            + Difference.between(repair.original().body(), repair.body()).stream()
                                    .map(step -> step.op() + step.path())
                                    .toList(),
                    e);
        }
    }
}
