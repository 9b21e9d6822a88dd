package dev.secperm.snapshot;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.secperm.manifest.JsonWriter;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Manifests;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Resource;
import dev.secperm.manifest.Trees;
import dev.secperm.workload.UnixPaths;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SnapshotTest {
    private static final Query KEY = Query.one(Kind.SECRET, "db", "key");

    private static Resource secret(String fields) {
        String text = "{apiVersion: v1, kind: Secret, metadata: {name: key, annotations: {applied: hunter2}}, " + fields
                + "}";
        return new Manifests("db", true)
                .add("f", text.getBytes(StandardCharsets.UTF_8))
                .resources()
                .get(0);
    }

    @Test
    void keepsOnlyASecretsKeyNames() {
        Snapshot snapshot = Trees.snapshot(List.of(secret("data: {a: hunter2}, stringData: {b: hunter2}")));
        Mapping kept = snapshot.find(KEY).orNull().body();
        assertThat(kept.mapping("data").fields()).containsOnlyKeys("a", "b");
        assertThat(JsonWriter.text(kept)).doesNotContain("hunter2");
    }

    @Test
    void missesAnObjectUntilItIsSettled() {
        Snapshot before = Snapshot.EMPTY.builder().backedByCluster().build();
        Snapshot after = before.builder()
                .settle(KEY, new Lookup.Withheld("is forbidden to you"))
                .build();
        assertThat(before.trace(snapshot -> snapshot.find(KEY)).trace().missed())
                .containsExactly(KEY);
        assertThat(after.trace(snapshot -> snapshot.find(KEY)).trace().missed()).isEmpty();
        assertThat(FailedLookup.unknown(after, KEY, "its keys").settledBy())
                .startsWith("kubectl describe secret key -n db");
    }

    private record KeyNames() implements Derivation<List<String>> {
        @Override
        public List<String> from(Snapshot snapshot) {
            Resource found = snapshot.find(KEY).orNull();
            return new ArrayList<>(
                    found == null
                            ? Set.of()
                            : found.body().mapping("data").fields().keySet());
        }
    }

    @Test
    void aDerivedValueLastsUntilWhatItReadChanges() {
        Snapshot base = Trees.snapshot(List.of(secret("data: {old: x}")));
        List<String> first = base.derived(new KeyNames());
        assertThat(base.with(Trees.objects("{apiVersion: v1, kind: ConfigMap, metadata: {name: c}}"))
                        .derived(new KeyNames()))
                .isSameAs(first);
        assertThat(base.with(List.of(secret("data: {new: x}"))).derived(new KeyNames()))
                .containsExactly("new");
        assertThat(base.derived(new KeyNames())).containsExactly("old");
    }

    @Test
    void whoeverUsesADerivedValueMissesWhatItMissed() {
        Snapshot backed = Snapshot.EMPTY.builder().backedByCluster().build();
        backed.derived(new KeyNames());
        assertThat(backed.trace(snapshot -> snapshot.derived(new KeyNames()))
                        .trace()
                        .missed())
                .containsExactly(KEY);
    }

    @ParameterizedTest
    @CsvSource({
        "dev/app.yaml, dev",
        "dev/other.yaml, dev",
        "./prod/eu/app.yaml, prod",
        "prod/us/db/app.yaml, us",
        "base/app.yaml, dev prod us"
    })
    void aReferenceGoesToTheNearestCopy(String origin, String nearest) {
        Manifests files = new Manifests("db", true);
        Stream.of("dev/app.yaml", "prod/key.yaml", "prod/us/key.yaml")
                .forEach(file -> files.add(
                        file,
                        ("{apiVersion: v1, kind: Secret, metadata: {name: key}, data: {"
                                        + UnixPaths.name(UnixPaths.parent(file)) + ": x}}")
                                .getBytes(UTF_8)));
        Snapshot seen = Trees.snapshot(files.resources())
                .seenFrom(new Manifests("db", true)
                        .add(origin, "{apiVersion: v1, kind: Pod, metadata: {name: p}}".getBytes(UTF_8))
                        .resources()
                        .get(0));
        assertThat(IntStream.range(0, 3)
                        .mapToObj(choice ->
                                seen.choosing(choice).derived(new KeyNames()).get(0))
                        .distinct())
                .containsExactly(nearest.split(" "));
    }

    private static Resource secretIn(String file, int key) {
        return new Manifests("db", true)
                .add(
                        file,
                        ("{apiVersion: v1, kind: Secret, metadata: {name: key}, data: {k" + key + ": x}}")
                                .getBytes(UTF_8))
                .resources()
                .get(0);
    }

    @Test
    void filesThatGetTheSameCopiesShareADerivedValue() {
        Snapshot all = Trees.snapshot(List.of(secretIn("dev/app/key.yaml", 1), secretIn("prod/app/key.yaml", 2)));
        assertThat(all.seenFrom(secretIn("prod/other/x.yaml", 0)).derived(new KeyNames()))
                .containsExactly("k2")
                .isSameAs(all.seenFrom(secretIn("prod/app/key.yaml", 0)).derived(new KeyNames()));
    }

    @Test
    void sharingADerivedValueChangesNoAnswer() {
        Random random = new Random(1);
        Supplier<String> file = () -> random.ints(random.nextInt(1, 5), 0, 3)
                .mapToObj(Integer::toString)
                .collect(Collectors.joining("/", "", ".yaml"));
        for (int layout = 0; layout < 200; layout++) {
            Snapshot all = Trees.snapshot(IntStream.range(0, random.nextInt(2, 7))
                    .mapToObj(key -> secretIn(file.get(), key))
                    .toList());
            for (int reader = 0; reader < 20; reader++) {
                Snapshot seen = all.seenFrom(secretIn(file.get(), 0)).choosing(random.nextInt(2));
                assertThat(seen.derived(new KeyNames())).isEqualTo(new KeyNames().from(seen));
            }
        }
    }

    @Test
    void theInputOutranksTheCluster() {
        Snapshot snapshot = Trees.snapshot(List.of(secret("data: {input: x}")))
                .builder()
                .addBeneath(secret("data: {cluster: x}"))
                .build();
        assertThat(snapshot.find(KEY).orNull().body().mapping("data").fields()).containsOnlyKeys("input");
    }

    @ParameterizedTest
    @CsvSource({"keyfiel,keyfile", "key-file,keyfile", "KeyFile,keyfile", "keyfil,keyfile", "node-2,", "other,"})
    void findsASlipButNotASibling(String typed, String meant) {
        assertThat(NearMiss.among(List.of("keyfile", "node-1"), typed)).isEqualTo(meant);
    }

    @Test
    void suggestedCommandsQuoteNames() {
        assertThat(Query.one(Kind.SECRET, "db", "a; rm 'x'").command())
                .isEqualTo("kubectl get secret 'a; rm '\\''x'\\''' -n db");
    }
}
