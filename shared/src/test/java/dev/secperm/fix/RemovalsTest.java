package dev.secperm.fix;

import static org.assertj.core.api.Assertions.assertThat;

import dev.secperm.engine.Assumptions;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Resource;
import dev.secperm.manifest.Trees;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A fix takes out all that it makes needless, and nothing else. */
class RemovalsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        []                                                                           | settings
        [{name: tls, mountPath: /tls}]                                               | settings tls
        [{name: settings, mountPath: /s}, {name: tls, mountPath: /s/k, subPath: k}]  | settings
        """)
    void aMergedVolumeGoesWithItsLastMount(String otherMounts, String volumes) {
        List<Mapping> left = fixed("""
            containers:
            - {name: app, image: x, volumeMounts: [{name: settings, mountPath: /s}, {name: tls, mountPath: /s/k, subPath: k}]}
            - {name: other, image: x, volumeMounts: %s}
            volumes:
            - {name: tls, secret: {secretName: tls, items: [{key: k, path: k}]}}
            - {name: settings, configMap: {name: settings}}
            """.formatted(otherMounts)).mappings("volumes");

        assertThat(left)
                .extracting(volume -> volume.text("name", ""))
                .containsExactlyInAnyOrder(volumes.split(" ", -1));
        assertThat(left.get(left.size() - 1).mapping("projected").mappings("sources"))
                .hasSize(2);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        chmod, '700', /a                | ""
        chmod, '700', /a, /b            | ""
        chmod, '700', /a, /own          | chmod 700 /own
        chmod, -R, '700', /own, /a/, /b | chmod -R 700 /own
        sh, -c, chmod 700 /a /own       | sh -c chmod 700 /a /own
        """, quoteCharacter = '"')
    void aChangeOfOtherPathsStays(String command, String left) {
        Mapping spec = fixed("""
            securityContext: {runAsUser: 5, runAsGroup: 5}
            initContainers:
            - {name: init, image: x, command: [%s], volumeMounts: [{name: a, mountPath: /a}, {name: b, mountPath: /b}]}
            containers: [{name: app, image: x, volumeMounts: [{name: a, mountPath: /a}, {name: b, mountPath: /b}]}]
            volumes: [{name: a, emptyDir: {}}, {name: b, emptyDir: {}}]
            """.formatted(command));

        assertThat(spec.mappings("initContainers"))
                .extracting(init -> String.join(" ", init.texts("command")))
                .isEqualTo(left.isEmpty() ? List.of() : List.of(left));
    }

    private static Mapping fixed(String spec) {
        List<Resource> pod = Trees.objects("apiVersion: v1\nkind: Pod\nmetadata: {name: p}\nspec:\n" + spec.indent(2));
        return Repair.of(Trees.runner(pod, Assumptions.NONE).asFetched(), pod.get(0), FixOptions.ANY, null)
                .body()
                .mapping("spec");
    }
}
