package dev.secperm.snapshot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.secperm.manifest.JsonWriter;
import dev.secperm.manifest.Kind;
import dev.secperm.manifest.Manifests;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Resource;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SnapshotTest {
    private static final Query KEY = Query.one(Kind.SECRET, "db", "key");

    private static Resource secret(String fields) {
        String text = "{apiVersion: v1, kind: Secret, metadata: {name: key, annotations: {applied: hunter2}}, " + fields
                + "}";
        return new Manifests("db")
                .add("f", text.getBytes(StandardCharsets.UTF_8))
                .resources()
                .get(0);
    }

    @Test
    void keepsOnlyASecretsKeyNames() {
        Snapshot snapshot = new Snapshot();
        snapshot.add(secret("data: {a: hunter2}, stringData: {b: hunter2}"));
        Mapping kept = snapshot.find(KEY).orNull().body();
        assertThat(kept.mapping("data").fields()).containsOnlyKeys("a", "b");
        assertThat(JsonWriter.text(kept)).doesNotContain("hunter2");
    }

    @Test
    void wantsAMissedObjectUntilItIsSettled() {
        Snapshot snapshot = new Snapshot();
        snapshot.backByCluster();
        snapshot.find(KEY);
        assertThat(snapshot.takeWanted()).containsExactly(KEY);
        snapshot.settle(KEY, new Lookup.Withheld("is forbidden to you"));
        assertThat(snapshot.unknown(KEY, "its keys").settledBy()).startsWith("kubectl describe secret key -n db");
        assertThat(snapshot.takeWanted()).isEmpty();
    }

    @Test
    void theInputOutranksTheCluster() {
        Snapshot snapshot = new Snapshot();
        snapshot.add(secret("data: {input: x}"));
        snapshot.addBeneath(secret("data: {cluster: x}"));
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
