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
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Verdicts that a real API server 1.34.3 gave. */
class RecordedAppliesTest {
    @ParameterizedTest
    @CsvSource({"world0, kubectl", "world0, server-dry-run", "world1, kubectl", "world1, server-dry-run"})
    void everyVerdictIsReproduced(String world, String applier) throws IOException {
        Path folder = Settings.root().resolve("plugin/src/test/resources/rbac").resolve(world);
        JsonNode observed = Json.list(Json.stream(Files.readString(folder.resolve("observed.jsonl"))));
        String rows = ".items[] | select(.applier == \"" + applier + "\") | ";
        String actor = Json.texts(observed, rows + ".actor").get(0);
        String verdict = ".object + \" \" + .verdict";
        List<String> verdicts = Json.texts(observed, rows + verdict);

        Result predicted = Shell.in(folder)
                .secperm(("explain apply -f apply.json --given given.json -o json --actor " + actor + " --applier "
                                + applier)
                        .split(" "));

        assertThat(predicted.exits(1).texts(".applies[] | " + verdict)).containsExactlyInAnyOrderElementsOf(verdicts);
    }
}
