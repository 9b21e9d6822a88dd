package dev.secperm.apply;

import static org.assertj.core.api.Assertions.assertThat;

import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Trees;
import dev.secperm.rbac.User;
import dev.secperm.snapshot.Lookup;
import dev.secperm.snapshot.Snapshot;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Verdicts that a real API server 1.34.3 gave. */
class RecordedAppliesTest {
    @ParameterizedTest
    @CsvSource({"world0, kubectl", "world0, server-dry-run", "world1, kubectl", "world1, server-dry-run"})
    void everyVerdictIsReproduced(String world, String applier) {
        Path folder = Path.of("src/test/resources/rbac", world);
        List<Mapping> observed = Trees.text(folder.resolve("observed.jsonl"))
                .lines()
                .map(Trees::of)
                .filter(row -> applier.equals(row.text("applier")))
                .toList();
        Snapshot snapshot = new Snapshot();
        Trees.objects(Trees.text(folder.resolve("given.json"))).forEach(snapshot::add);
        Apply apply = new Apply(
                snapshot,
                User.authenticated(observed.get(0).text("actor"), List.of()),
                Applier.parse(applier),
                object -> new Lookup.NotGiven(),
                "default");

        List<Apply.Outcome> outcomes = apply.run(Trees.objects(Trees.text(folder.resolve("apply.json"))), List.of());

        assertThat(outcomes.stream().map(outcome -> outcome.object().ref() + " " + outcome.verdict()))
                .containsExactlyInAnyOrderElementsOf(observed.stream()
                        .map(row -> row.text("object") + " " + row.text("verdict"))
                        .toList());
    }
}
