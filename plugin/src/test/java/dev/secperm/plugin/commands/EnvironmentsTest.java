package dev.secperm.plugin.commands;

import static org.assertj.core.api.Assertions.assertThat;

import dev.secperm.harness.Result;
import dev.secperm.harness.Settings;
import dev.secperm.harness.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Folders that hold objects of one name, as a repository with several environments does. */
class EnvironmentsTest {
    @TempDir
    Path folder;

    private void pod(String file, String name, String claim, String level) throws IOException {
        Files.createDirectories(folder.resolve(file).getParent());
        Files.writeString(folder.resolve(file), """
            {apiVersion: v1, kind: Pod, metadata: {name: %s}, spec: {volumes: [{name: v, persistentVolumeClaim: {claimName: %s}}],
             securityContext: {seLinuxOptions: {level: "%s"}}, containers: [{name: c, image: x, volumeMounts: [{name: v, mountPath: /v}]}]}}""".formatted(name, claim, level));
    }

    @Test
    void aLabelClashesOnlyWithTheNearestCopy() throws IOException {
        pod("dev/a.yaml", "a", "data", "s0:c1,c2");
        pod("dev/b.yaml", "b", "data", "s0:c1,c2");
        pod("prod/a.yaml", "a", "data", "s0:c3,c4");
        pod("prod/b.yaml", "b", "data", "s0:c3,c4");
        assertThat(Shell.in(folder).secperm("explain", "-R", "-f", ".").out()).doesNotContain("label-conflict");

        pod("prod/b.yaml", "b", "data", "s0:c1,c2");
        assertThat(Shell.in(folder).secperm("explain", "-R", "-f", ".").out()).contains("label-conflict");
    }

    @Test
    void copiesOfAPodOnAnotherClaimAreNoDoubt() throws IOException {
        pod("a.yaml", "a", "data", "s0:c1,c2");
        pod("dev/b.yaml", "b", "other", "s0:c3,c4");
        pod("prod/b.yaml", "b", "other", "s0:c5,c6");

        assertThat(Shell.in(folder)
                        .secperm("explain", "-R", "-f", ".", "-o", "json")
                        .exits(0)
                        .out())
                .doesNotContain("ambiguous");
    }

    private void shareAnAccountInEach() throws IOException {
        for (String environment : List.of("dev", "prod", "stage")) {
            Files.copy(Settings.root().resolve("examples/shared-account.yaml"), folder.resolve(environment + ".yaml"));
        }
    }

    @Test
    void noEnvironmentIsMovedToAnAccountThatOnlyAnotherGets() throws IOException {
        shareAnAccountInEach();

        Result together = Shell.in(folder).secperm("fix", "--unsafe", "--openshift", "-f", ".");
        Result alone = Shell.in(folder).secperm("fix", "--unsafe", "--openshift", "-f", "prod.yaml");

        assertThat(together.out()).isEmpty();
        assertThat(together.err()).contains("one environment at a time");
        assertThat(alone.out()).contains("+kind: ServiceAccount", "+  serviceAccountName: shop-privileged");
    }

    @ParameterizedTest
    @CsvSource({"web, scc-ENV", "web-ENV, scc"})
    void aRepeatedCustomResourceOrBindingShowsSeveralEnvironments(String workload, String binding) throws IOException {
        String manifests = """
            {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: %s}, subjects: [{kind: ServiceAccount, name: default}],
             roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "system:openshift:scc:privileged"}}
            ---
            {apiVersion: argoproj.io/v1alpha1, kind: Rollout, metadata: {name: %s}, spec: {template: {spec: {containers: [{name: c, image: x}]}}}}
            ---
            {apiVersion: argoproj.io/v1alpha1, kind: Rollout, metadata: {name: agent-ENV},
             spec: {template: {spec: {containers: [{name: c, image: x, securityContext: {privileged: true}}]}}}}
            """.formatted(binding, workload);
        for (String environment : List.of("dev", "prod")) {
            Files.writeString(folder.resolve(environment + ".yaml"), manifests.replace("ENV", environment));
        }

        Result together = Shell.in(folder).secperm("fix", "--unsafe", "--openshift", "-f", ".");

        assertThat(together.out()).isEmpty();
        assertThat(together.err()).contains("one environment at a time");
    }

    @Test
    void namesakesArePrintedInTheOrderOfTheirFiles() throws IOException {
        List<String> environments = List.of("a", "b", "c", "d", "e");
        String example = Files.readString(Settings.root().resolve("examples/shared-account.yaml"));
        for (String environment : environments) {
            Files.writeString(
                    folder.resolve(environment + ".yaml"), example.replace("agent:1", "agent:" + environment));
        }

        assertThat(Shell.in(folder)
                        .secperm("grant", "--for", "scc", "--openshift", "-f", ".")
                        .out())
                .containsSubsequence(
                        environments.stream().map(tag -> "agent:" + tag).toList());
    }
}
