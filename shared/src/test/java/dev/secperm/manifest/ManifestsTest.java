package dev.secperm.manifest;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;

class ManifestsTest {
    private static Manifests read(String text) {
        return new Manifests("team", true).add("f", text.getBytes(StandardCharsets.UTF_8));
    }

    @Test
    void unpacksListsAndFillsInNamespaces() {
        Manifests manifests = read("""
                # nothing here
                ---
                {apiVersion: v1, kind: PodList, items: [{metadata: {name: a}}, {metadata: {name: b, namespace: db}}]}
                ---
                {apiVersion: v1, kind: List, items: [{apiVersion: v1, kind: PersistentVolume, metadata: {name: c}}]}
                """);
        assertThat(manifests.resources())
                .extracting(resource -> resource.ref().toString())
                .containsExactly("Pod/team/a", "Pod/db/b", "PersistentVolume//c");
        assertThat(manifests.errors()).isEmpty();
    }

    @Test
    void aCustomResourceWithAFamiliarNameIsNotAWorkload() {
        assertThat(read("{apiVersion: batch.volcano.sh/v1alpha1, kind: Job}")
                        .resources()
                        .get(0)
                        .kind())
                .isNull();
    }

    @Test
    void aBadDocumentSpoilsNoOther() {
        Manifests manifests = read("kind: Pod\n---\njust text\n---\n{apiVersion: v1, kind: Pod, metadata: {name: p}}");
        assertThat(manifests.errors())
                .extracting(InputError::toString)
                .containsExactly(
                        "f:1:1: not a Kubernetes object: it has no apiVersion",
                        "f:3:1: not a Kubernetes object, but a string");
        assertThat(manifests.resources()).hasSize(1);
    }

    @Test
    void anObjectNeedsANameOrAPrefixForOne() {
        Manifests manifests = read("""
                {apiVersion: v1, kind: Pod}
                ---
                {apiVersion: batch/v1, kind: Job, metadata: {generateName: backup-}}
                """);
        assertThat(manifests.errors())
                .extracting(InputError::toString)
                .containsExactly("f:1:1: this Pod has no metadata.name");
        assertThat(manifests.resources()).hasSize(1);
    }

    @Test
    void aValuesFileInAFolderIsSkipped() {
        Manifests manifests =
                new Manifests("team", true).addFound("values.yaml", "replicas: 2".getBytes(StandardCharsets.UTF_8));
        assertThat(manifests.errors()).isEmpty();
        assertThat(manifests.otherFiles()).containsExactly("values.yaml");
    }
}
