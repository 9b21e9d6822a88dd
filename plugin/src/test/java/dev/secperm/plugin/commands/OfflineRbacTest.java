package dev.secperm.plugin.commands;

import static org.assertj.core.api.Assertions.assertThat;

import dev.secperm.harness.Result;
import dev.secperm.harness.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Answers and fixes for roles and bindings that are only in files. */
class OfflineRbacTest {
    private static final String ROLE =
            "---\n{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: r}, rules: [{apiGroups: ['%s'], resources: ['%s'], verbs: ['%s']}]}\n";
    private static final String BINDING =
            "---\n{apiVersion: rbac.authorization.k8s.io/v1, kind: %s, metadata: {name: b}, roleRef: {kind: %s, name: '%s'}, subjects: [{kind: User, name: dev}]}\n";
    private static final String BINDS_THE_ROLE = BINDING.formatted("ClusterRoleBinding", "ClusterRole", "r");
    private static final String CRD =
            "---\n{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.example.com}, spec: {group: example.com, names: {plural: widgets, kind: Widget, shortNames: [wd]}, scope: %s}}\n";

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "Role, extension-apiserver-authentication-reader, true",
        "ClusterRole, system:controller:job-controller, null",
        "Role, own, false"
    })
    void aRoleThatEveryClusterHasIsNeverTakenForMissing(String kind, String role, String allowed) {
        Result answer = Shell.inRoot()
                .reading(BINDING.formatted("RoleBinding", kind, role))
                .secperm(
                        "explain",
                        "-f",
                        "-",
                        "-n",
                        "kube-system",
                        "--actor",
                        "dev",
                        "--can",
                        "get configmaps extension-apiserver-authentication",
                        "-o",
                        "json");

        assertThat(answer.texts(".can[].allowed | tostring")).containsExactly(allowed);
    }

    @Test
    void aGrantHasNoBindThatItsOtherRulesMakeNeedless() {
        assertThat(fixApply(ROLE.formatted("", "nodes", "list") + BINDS_THE_ROLE)
                        .out())
                .contains("nodes")
                .doesNotContain("- bind\n");
    }

    @ParameterizedTest
    @CsvSource({"'', nodes, list, true", "*, *, *, false"})
    void bindIsGrantedUnlessTheRoleHoldsEverything(String group, String resource, String verb, boolean granted)
            throws IOException {
        Path given = Files.writeString(folder.resolve("given.yaml"), ROLE.formatted(group, resource, verb));

        assertThat(fixApply(BINDS_THE_ROLE, "--given", given.toString()).out().contains("- bind\n"))
                .isEqualTo(granted);
    }

    @ParameterizedTest
    @CsvSource({"', resourceNames: [a]', true", "'', false"})
    void aCreateThatIsGrantedOnlyByNameSaysSo(String names, boolean caveat) {
        String role =
                "{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: r}, rules: [{apiGroups: [''], resources: [configmaps], verbs: [create]%s}]}";
        Result answer = Shell.inRoot()
                .reading("---\n" + role.formatted(names) + "\n" + BINDING.formatted("RoleBinding", "Role", "r"))
                .secperm("explain", "-f", "-", "--actor", "dev", "--can", "create configmaps a");

        assertThat(answer.out()).contains("yes: ");
        assertThat(answer.out().contains("a plain create is refused")).isEqualTo(caveat);
    }

    @ParameterizedTest
    @CsvSource({
        "get pods, yes",
        "get nodes, no",
        "get ingressclasses, no",
        "create tokenreviews.authentication.k8s.io, no",
        "get nodes.longhorn.io, yes",
        "get namespaces default, yes",
        "get namespaces other, no",
        "use scc anyuid, yes",
        "bind clusterroles view, yes"
    })
    void aRoleBindingGrantsOnlyWhatIsAskedInItsNamespace(String request, String answer) {
        assertThat(Shell.inRoot()
                        .reading(ROLE.formatted("*", "*", "*") + BINDING.formatted("RoleBinding", "ClusterRole", "r"))
                        .secperm("explain", "-f", "-", "--actor", "dev", "--can", request)
                        .out())
                .startsWith(answer + ": ")
                .doesNotContain("but not");
    }

    @ParameterizedTest
    @CsvSource({
        "get widgets.example.com, Cluster, RoleBinding, false, false",
        "get widgets.example.com/status, Cluster, RoleBinding, false, false",
        "get widgets.example.com, Cluster, ClusterRoleBinding, true, false",
        "get widgets.example.com, Namespaced, RoleBinding, true, false",
        "get widgets.other.example.com, Cluster, RoleBinding, true, true",
        "get gadgets.example.com, Cluster, RoleBinding, true, true",
        "get gadgets.example.com, Cluster, ClusterRoleBinding, true, false",
        "get services, Cluster, RoleBinding, true, false",
        "get pods/log, Cluster, RoleBinding, true, false"
    })
    void aScopeComesFromTheCrdOrIsSaidToBeUnknown(
            String request, String scope, String binding, String allowed, String caveat) {
        Result answer = Shell.inRoot()
                .reading(ROLE.formatted("*", "*", "*")
                        + BINDING.formatted(binding, "ClusterRole", "r")
                        + CRD.formatted(scope))
                .secperm("explain", "-f", "-", "--actor", "dev", "--can", request, "-o", "json");

        assertThat(answer.texts(".can[] | .allowed, (.caveat // \"\" | test(\"is namespaced\")) | tostring"))
                .containsExactly(allowed, caveat);
    }

    @ParameterizedTest
    @CsvSource({"Cluster, ClusterRoleBinding", "Namespaced, RoleBinding"})
    void aFixGrantsACustomResourceAtItsOwnScope(String scope, String binding) {
        String pod = """
                ---
                {apiVersion: v1, kind: ServiceAccount, metadata: {name: app, namespace: shop}}
                ---
                {apiVersion: v1, kind: Pod, metadata: {name: app, namespace: shop},
                 spec: {serviceAccountName: app, containers: [{name: c, image: x}]}}
                """;

        assertThat(Shell.inRoot()
                        .reading(pod + CRD.formatted(scope))
                        .secperm("fix", "-f", "-", "--can", "get widgets.example.com", "--unsafe", "-o", "yaml")
                        .out())
                .contains("kind: " + binding);
    }

    @ParameterizedTest
    @CsvSource({
        "widgets, example.com, widgets",
        "wd/status, example.com, widgets/status",
        "widget.example.com, example.com, widgets",
        "endpointslices, discovery.k8s.io, endpointslices"
    })
    void aResourceIsNamedAsKubectlTakesIt(String word, String group, String resource) {
        Shell shell = Shell.inRoot()
                .reading(ROLE.formatted(group, resource, "get") + BINDS_THE_ROLE + CRD.formatted("Namespaced"));

        assertThat(shell.secperm("explain", "-f", "-", "--actor", "dev", "--can", "get " + word)
                        .out())
                .startsWith("yes: ");
    }

    @ParameterizedTest
    @CsvSource({"get widgets.example.com, true", "watch pods, false"})
    void aFixSaysIfItAssumesTheScopeOfAResource(String request, boolean assumed) {
        String told = Shell.inRoot()
                .secperm("fix", "-f", "examples/operator.yaml", "--can", request)
                .err();

        assertThat(told).contains("unsafe fix");
        assertThat(told.contains("it assumes that widgets.example.com is namespaced"))
                .isEqualTo(assumed);
    }

    @Test
    void aFixDoesNotGuessTheGroupOfAResource() {
        Result refused = Shell.inRoot()
                .secperm("fix", "-f", "examples/operator.yaml", "--can", "list widgets", "--unsafe")
                .exits(2);

        assertThat(refused.err()).contains("no resource is known as \"widgets\"");
        assertThat(refused.out()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"securitycontextconstraints, false", "podsecuritypolicies, true"})
    void onlyAPodSecurityPolicyIsUsableThroughTheGroupExtensions(String resource, boolean usable) {
        Result answer = Shell.inRoot()
                .reading(ROLE.formatted("extensions", resource, "use") + BINDS_THE_ROLE)
                .secperm("explain", "-f", "-", "--actor", "dev", "--can", "use " + resource + ".extensions");

        assertThat(answer.out()).startsWith("yes: ");
        assertThat(answer.out().contains("may use")).isEqualTo(usable);
    }

    @Test
    void severalMistakesInOneRuleAreAllRepaired() {
        assertThat(Shell.inRoot()
                        .reading(ROLE.formatted("", "Pods", "GET"))
                        .secperm("fix", "-f", "-", "--unsafe", "-o", "yaml")
                        .exits(0)
                        .out())
                .isEqualTo(ROLE.formatted("", "pods", "get"));
    }

    private static Result fixApply(String input, String... flags) {
        return Shell.inRoot()
                .reading(input)
                .secperm(Stream.concat(
                                Stream.of("fix", "apply", "-f", "-", "--actor", "dev", "--unsafe", "-o", "yaml"),
                                Stream.of(flags))
                        .toArray(String[]::new));
    }
}
