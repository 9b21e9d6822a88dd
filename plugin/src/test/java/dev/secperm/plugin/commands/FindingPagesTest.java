package dev.secperm.plugin.commands;

import static org.assertj.core.api.Assertions.assertThat;

import dev.secperm.harness.Json;
import dev.secperm.harness.OciLayout;
import dev.secperm.harness.Result;
import dev.secperm.harness.Settings;
import dev.secperm.harness.Shell;
import dev.secperm.harness.Transcript;
import dev.secperm.harness.Tree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The example on each finding's page must show that finding, and its change must cure it. */
class FindingPagesTest {
    private static final Pattern FILE = Pattern.compile("(?ms)^```yaml\n# (\\S+)\n(.*?)^```");
    private static final String IMAGE = """
            {name: "example.com/app:1", config: {User: app}, layers: [[
              [d 0755 0:0 etc], [f 0644 0:0 etc/passwd, "app:x:999:999::/tmp:/bin/sh\\n"], [f 0755 0:0 bin/ssh, ELF]]]}""";

    static Stream<String> ids() {
        return Shell.inRoot().secperm("rules").out().lines().map(line -> line.split(" ", 2)[0]);
    }

    @ParameterizedTest
    @MethodSource("ids")
    void theExampleShowsTheFindingAndItsCure(String id, @TempDir Path folder) throws IOException {
        String page = Files.readString(Settings.root().resolve("docs/findings/" + id + ".md"));
        String example = page.substring(page.indexOf("\n## Example\n"));
        String[] command = Transcript.words(block(example, "sh").replace("kubectl secperm ", "") + " -o json");
        Tree tree = new Tree(folder);
        new OciLayout().add(Json.yaml(IMAGE)).writeTo(folder.resolve("images"));
        FILE.matcher(example).results().forEach(file -> tree.write(file.group(1), file.group(2)));

        List<String> severities =
                tree.shell().secpermOnce(command).texts(".findings[] | select(.id == \"" + id + "\") | .severity");
        FILE.matcher(example)
                .results()
                .forEach(file ->
                        tree.write(file.group(1), file.group(2).replace(side(example, '+'), side(example, '-'))));
        Result cured = tree.shell().secpermOnce(command);

        assertThat(severities).as("%s before the change", id).isNotEmpty();
        // An error text from before the change is still reported, so what it was about must now be allowed.
        if (id.equals("access-denied")) {
            assertThat(cured.texts(
                            ".workloads[0].containers[0].files[] | select(.path == \"/opt/app/data\") | .writable"))
                    .containsExactly("true");
        } else if (id.equals("request-forbidden")) {
            assertThat(cured.texts(".findings[].severity")).containsExactly("info");
        } else {
            assertThat(cured.exits(0)
                            .texts(".findings[] | select(.severity != \"info\" or .id == \"" + id + "\") | .message"))
                    .as("%s after the change", id)
                    .isEmpty();
        }
    }

    private static String block(String text, String language) {
        return text.replaceFirst("(?s).*```" + language + "\n(.*?)```.*", "$1");
    }

    /** The lines of the diff without those that have this mark. */
    private static String side(String example, char leftOut) {
        return block(example, "diff")
                .lines()
                .filter(line -> line.charAt(0) != leftOut)
                .map(line -> line.substring(1) + "\n")
                .collect(Collectors.joining());
    }
}
