package dev.secperm.plugin.commands;

import static org.assertj.core.api.Assertions.assertThat;

import dev.secperm.harness.Shell;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which class a claim gets. Older charts still use the beta annotations, which Kubernetes still honours. */
class StorageClassTest {
    private static final String OBJECTS = """
            ---
            {apiVersion: storage.k8s.io/v1, kind: StorageClass, provisioner: ebs.csi.aws.com,
             metadata: {name: disk, annotations: {%s/is-default-class: "true"}}}
            ---
            {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: share}, provisioner: efs.csi.aws.com}
            ---
            {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: d, annotations: {%s}}, spec: {accessModes: [ReadWriteOnce]}}
            ---
            {apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {securityContext: {runAsUser: 5, fsGroup: 5},
             containers: [{name: c, image: x, volumeMounts: [{name: d, mountPath: /d}]}],
             volumes: [{name: d, persistentVolumeClaim: {claimName: d}}]}}
            """;

    @Test
    void aStatefulSetIsJudgedByTheClaimOfItsFirstOrdinal() {
        String objects = OBJECTS.formatted("storageclass.kubernetes.io", "")
                .replaceFirst("(?s)\\{apiVersion: v1, kind: Pod.*", """
            {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: d-db-3}, spec: {storageClassName: share}}
            ---
            {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db}, spec: {ordinals: {start: 3},
             volumeClaimTemplates: [{metadata: {name: d}, spec: {accessModes: [ReadWriteOnce]}}],
             template: {spec: {securityContext: {runAsUser: 5, fsGroup: 5},
               containers: [{name: c, image: x, volumeMounts: [{name: d, mountPath: /d}]}]}}}}
            """);

        assertThat(Shell.inRoot()
                        .reading(objects)
                        .secperm("explain", "-f", "-", "--path", "/d")
                        .out())
                .contains("StorageClass share uses ");
    }

    @ParameterizedTest
    @CsvSource({
        "storageclass.kubernetes.io, '', disk",
        "storageclass.beta.kubernetes.io, '', disk",
        "storageclass.kubernetes.io, 'volume.beta.kubernetes.io/storage-class: share', share"
    })
    void aClaimGetsTheClassThatKubernetesGivesIt(String defaultPrefix, String claimAnnotation, String chosen) {
        assertThat(Shell.inRoot()
                        .reading(OBJECTS.formatted(defaultPrefix, claimAnnotation))
                        .secperm("explain", "-f", "-", "--path", "/d")
                        .out())
                .contains("StorageClass " + chosen + " uses ");
    }
}
