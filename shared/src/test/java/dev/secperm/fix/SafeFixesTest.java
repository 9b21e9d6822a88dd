package dev.secperm.fix;

import static org.assertj.core.api.Assertions.assertThat;

import dev.secperm.engine.Assumptions;
import dev.secperm.engine.Engine;
import dev.secperm.manifest.JsonWriter;
import dev.secperm.manifest.Resource;
import dev.secperm.manifest.Trees;
import dev.secperm.workload.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SafeFixesTest {
    private static final String OBJECTS = """
        ---
        {apiVersion: v1, kind: Secret, metadata: {name: db-rw}, stringData: {rw-password: x, ca.crt: x}}
        ---
        {apiVersion: v1, kind: ConfigMap, metadata: {name: config}, data: {app.yaml: x, run.sh: x}}
        ---
        {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data-a}, spec: {accessModes: [ReadWriteOnce]}}
        ---
        """;
    private static final List<String> VOLUMES = List.of(
            "secret: {secretName: db-rw, MODE}",
            "secret: {secretName: db-ro, MODE}",
            "secret: {secretName: db-rw, MODE, items: [{key: ro-password, path: p}]}",
            "secret: {secretName: db-rw, MODE}, items: [{key: ca.crt, path: p}]",
            "configMap: {name: config, MODE}",
            "configMap: {name: configs, MODE}",
            "configMap: {name: config}, subPath: app.yaml",
            "projected: {MODE, sources: [{secret: {name: db-ro}}, {configMap: {name: config}}]}",
            "persistentVolumeClaim: {claimName: data-b}",
            "persistentVolumeClaim: {claimName: data-a}",
            "Secret: {secretName: db-rw}");

    @Test
    void noSafeFixChangesWhichSecretKeyConfigMapOrClaimAContainerGets() {
        Random random = new Random(1);
        int safe = 0;
        int swaps = 0;
        for (int i = 0; i < 400; i++) {
            List<Resource> objects = Trees.objects(OBJECTS + pod(random));
            Engine engine = Trees.runner(objects, Assumptions.NONE).asFetched();
            Resource pod = objects.get(objects.size() - 1);
            for (FixOptions options : List.of(FixOptions.ANY, FixOptions.ANY.onlySafe())) {
                for (Fix fix : Repair.of(engine, pod, options, null).fixes()) {
                    boolean same = sources(engine, fix.before()).equals(sources(engine, pod.withBody(fix.after())));
                    assertThat(same || !fix.safe())
                            .as("%s in %s", fix.title(), JsonWriter.text(pod.body()))
                            .isTrue();
                    safe += fix.safe() ? 1 : 0;
                    swaps += same ? 0 : 1;
                }
            }
        }
        assertThat(List.of(safe, swaps)).allMatch(count -> count > 50);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        {runAsUser: 5, runAsGroup: 5} | ''                                                        | true
        {runAsUser: 5, runAsGroup: 5} | , {name: side, image: x, securityContext: {runAsUser: 0}, volumeMounts: [{name: other, mountPath: /o}]} | false
        """)
    void aGroupThatOpensAnotherSecretTooIsUnsafe(String context, String sidecar, boolean safe) {
        List<Resource> pod = Trees.objects(
                "{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {securityContext: " + context
                        + ", containers: [{name: c, image: x, volumeMounts: [{name: own, mountPath: /s}]}" + sidecar
                        + "], volumes: [{name: own, secret: {secretName: a, defaultMode: 256}}, {name: other, secret: {secretName: b, defaultMode: 256}}]}}");
        assertThat(Repair.of(Trees.runner(pod, Assumptions.NONE).asFetched(), pod.get(0), FixOptions.ANY, null)
                        .fixes())
                .singleElement()
                .extracting(Fix::safe)
                .isEqualTo(safe);
    }

    private static String pod(Random random) {
        List<String> volumes = new ArrayList<>();
        List<String> mounts = new ArrayList<>();
        for (int i = random.nextInt(3); i >= 0; i--) {
            volumes.add("{name: v" + i + ", "
                    + Trees.pick(random, VOLUMES)
                            .replace("MODE", "defaultMode: " + Trees.pick(random, List.of(256, 400, 440, 420, 644)))
                    + "}");
            mounts.add("{name: v" + i + ", mountPath: /v" + i
                    + Trees.pick(
                            random,
                            List.of(
                                    "",
                                    "",
                                    "/app.yaml",
                                    ", subPath: app.yml",
                                    ", subPath: ro-password",
                                    ", subpath: ca.crt"))
                    + "}");
        }
        return "{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {securityContext: {"
                + Trees.pick(random, List.of("", "runAsUser: 5", "runAsUser: 5, runAsGroup: 5", "fsGroup: 5"))
                + "}, containers: [{name: c, image: x, volumeMounts: " + mounts + "}], volumes: " + volumes + "}}";
    }

    /** For each path, the object and the key that it comes from. */
    private static List<String> sources(Engine engine, Resource pod) {
        return engine.explain(Workload.of(pod)).files().containers().stream()
                .flatMap(container -> container.files().stream())
                .map(file -> file.path() + " " + file.mount().backing().label() + " "
                        + file.mount().subPath() + " "
                        + (file.projection() == null ? "" : file.projection().key())
                        + file.mount().volume().volume().source().list("sources").stream()
                                .map(JsonWriter::text)
                                .toList())
                .toList();
    }
}
