package dev.secperm.plugin.commands;

import static org.assertj.core.api.Assertions.assertThat;

import dev.secperm.harness.Json;
import dev.secperm.harness.Result;
import dev.secperm.harness.Settings;
import dev.secperm.harness.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SarifTest {
    @Test
    void itMeetsGitHubsRulesAndTheSchema(@TempDir Path folder) throws IOException {
        Files.copy(
                Settings.root().resolve("examples/mongodb-keyfile.yaml"),
                Files.createDirectory(folder.resolve("my app")).resolve("db#1.yaml"));
        Shell shell = Shell.in(folder);

        Result found = shell.secperm("explain", "-f", folder.resolve("my app").toString(), "-o", "sarif")
                .exits(1);
        Result clean = shell.secperm("explain", "-f", "my app", "-o", "sarif", "--ignore", "program-refuses")
                .exits(0);

        assertThat(
                        found.texts(
                                ".runs[0].results[] | .ruleId, .level, (.locations[0].physicalLocation | .artifactLocation.uri, .region.startLine)"))
                .containsExactly("program-refuses", "error", "my%20app/db%231.yaml", "33");
        assertThat(found.texts(".runs[0] | .tool.driver.rules[.results[0].ruleIndex].id"))
                .containsExactly("program-refuses");
        assertThat(
                        found.texts(
                                ".runs[0].tool.driver.rules[] | .shortDescription.text, .fullDescription.text, .help.text | length > 10"))
                .containsOnly("true");
        assertThat(found.texts(
                        ".[\"$schema\"], .runs[0].columnKind, .runs[0].results[0].partialFingerprints[\"secperm/v1\"]"))
                .doesNotContain("null");
        assertThat(String.join("\n", found.texts(".runs[0].tool.driver.rules[] | .fullDescription.text, .help[]")))
                .doesNotContainPattern("]\\((?!https://)")
                .contains("(secperm's `docs/images.md`)", "(`kubectl secperm rules program-refuses`)");
        assertThat(clean.texts(".runs[0].results | tostring")).containsExactly("[]");
        Path schema = Path.of(Settings.required("upstream"), "sarif-schema-2.1.0.json");
        for (Result result : List.of(
                found,
                clean,
                shell.secperm("explain", "-f", "absent.yaml", "-o", "sarif").exits(2),
                Shell.inRoot().secperm("explain", "-f", "examples", "-R", "-o", "sarif"))) {
            assertThat(Json.violations(result.json(), schema)).isEmpty();
        }
    }
}
