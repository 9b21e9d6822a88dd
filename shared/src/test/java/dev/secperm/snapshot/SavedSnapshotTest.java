package dev.secperm.snapshot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.secperm.evidence.Lists;
import dev.secperm.manifest.Resource;
import dev.secperm.manifest.Trees;
import dev.secperm.manifest.YamlWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class SavedSnapshotTest {
    private static final List<Resource> CLUSTER =
            Trees.objects(Trees.text(Path.of("../plugin/src/test/resources/inputs/leaks/cluster.yaml"))
                    .replace("metadata: {", "metadata: {uid: u, annotations: {note: MARK_ANNOTATION}, "));

    private static List<Resource> saved(boolean configMapValues) {
        return Trees.objects(YamlWriter.documents(SavedSnapshot.save(Trees.snapshot(CLUSTER), "", configMapValues)));
    }

    private static String text(List<Resource> objects) {
        return YamlWriter.documents(Lists.map(objects, Resource::body));
    }

    @Test
    void keepsNoCredential() {
        assertThat(text(saved(false))).contains("DATABASE_URL", "dir_mode=0700").doesNotContain("MARK");
    }

    @Test
    void keepsAConfigMapsValuesOnRequest() {
        assertThat(text(saved(true))).containsOnlyOnce("MARK").contains("MARK_CM_UNUSED");
    }

    @Test
    void keepsAllThatTheModelReadsOfStorage() {
        Resource pod = CLUSTER.get(CLUSTER.size() - 1);
        Function<List<Resource>, List<String>> messages = objects -> Trees.explain(objects)
                .findings()
                .map(entry -> entry.finding().line())
                .toList();
        assertThat(messages.apply(Lists.plus(saved(false), pod))).isNotEmpty().isEqualTo(messages.apply(CLUSTER));
    }

    @Test
    void whatTheValuesWouldDecideIsUnknown() {
        List<Resource> pod = Trees.objects(
                "{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c, image: x, envFrom: [{configMapRef: {name: unrelated-app-env}}]}]}}");
        assertThat(Trees.explain(Lists.join(saved(false), pod)).unknowns())
                .anyMatch(unknown -> unknown.settledBy().contains("--config-map-values"));
        assertThat(Trees.explain(Lists.join(saved(true), pod)).unknowns())
                .noneMatch(unknown -> unknown.settledBy().contains("--config-map-values"));
    }
}
