package dev.secperm.bindings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.secperm.harness.Cluster;
import dev.secperm.harness.Json;
import dev.secperm.harness.Lane;
import dev.secperm.harness.Settings;
import dev.secperm.harness.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What {@code grant} prints, on a real API server with PodSecurityPolicy, and in real Helm. */
@ResourceLock(Lane.CLUSTER)
class GrantIT {
    private static final String ANYBODY =
            "runAsUser: {rule: RunAsAny}, seLinux: {rule: RunAsAny}, fsGroup: {rule: RunAsAny}, supplementalGroups: {rule: RunAsAny}";
    private static final String POLICIES =
            "{apiVersion: policy/v1beta1, kind: PodSecurityPolicy, metadata: {name: $NS-plain}, spec: {volumes: [projected, secret], "
                    + ANYBODY + "}}\n---\n"
                    + "{apiVersion: policy/v1beta1, kind: PodSecurityPolicy, metadata: {name: $NS-wide}, spec: {privileged: true, volumes: ['*'], "
                    + ANYBODY + "}}";
    private static final List<String> OBJECTS = List.of(
            "{apiVersion: v1, kind: ServiceAccount, metadata: {name: app, annotations: {note: '{{ fail \"a template ran\" }}'}}, imagePullSecrets: [{name: pull}]}",
            "{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: app}, roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: edit}, subjects: [{kind: ServiceAccount, name: app}]}",
            deployment("api", "app", false),
            deployment("cell", "app", true),
            deployment("stray", "default", true));

    @TempDir
    Path folder;

    @Test
    void everyWorkloadIsAdmittedAndThePlainAccountGainsNothing() throws IOException {
        try (Cluster cluster = new Cluster("pspKubeconfig")) {
            cluster.apply(POLICIES);
            Files.writeString(folder.resolve("policies.yaml"), cluster.fill("---\n" + POLICIES));
            Path file = Files.writeString(folder.resolve("app.yaml"), stream(OBJECTS));
            String[] grant = {
                Settings.product(),
                "grant",
                "-f",
                "app.yaml",
                "--given",
                "policies.yaml",
                "--for",
                "psp",
                "--write",
                "-n",
                cluster.namespace()
            };

            String granted = Shell.in(folder).run(grant).exits(0).out();
            String written = Files.readString(file);
            assertThat(Shell.in(folder).run(grant).exits(0).out()).isEqualTo(granted);
            assertThat(file).hasContent(written);
            cluster.apply(granted);
            cluster.apply(written);

            cluster.await(
                    "pods",
                    "[.items[] | .metadata.annotations[\"kubernetes.io/psp\"] | sub(\".*-\"; \"\")] == [\"plain\", \"wide\", \"wide\"]");
            assertThat(Json.texts(
                            cluster.get("serviceaccount/app-" + cluster.namespace() + "-wide"),
                            ".imagePullSecrets[].name"))
                    .containsExactly("pull");
            for (String account : List.of("app", "default")) {
                assertThat(cluster.shell()
                                .run(
                                        "kubectl",
                                        "run",
                                        "x",
                                        "--image=x",
                                        "--privileged",
                                        "--overrides={\"spec\": {\"serviceAccountName\": \"" + account + "\"}}",
                                        "-n",
                                        cluster.namespace(),
                                        "--as",
                                        "system:serviceaccount:" + cluster.namespace() + ":app")
                                .exits(1)
                                .err())
                        .contains("Privileged containers are not allowed");
            }
        }
    }

    @Test
    void theOrderOfTheInputDoesNotMatter() {
        List<String> reversed = new ArrayList<>(OBJECTS);
        Collections.reverse(reversed);

        assertThat(grant(reversed, "--for", "scc", "--openshift"))
                .isEqualTo(grant(OBJECTS, "--for", "scc", "--openshift"))
                .contains(
                        "restricted-v2",
                        "serviceAccountName: app-privileged",
                        "serviceAccountName: default-privileged");
    }

    @Test
    void anUnknownLevelIsAnErrorThatListsTheValidOnes() {
        assertThat(Shell.inRoot()
                        .reading(stream(OBJECTS)
                                .replace("name: api}", "name: api, annotations: {secperm.dev/policy-level: root}}"))
                        .secperm("grant", "-f", "-", "--for", "psp")
                        .exits(2)
                        .err())
                .contains("nonprivileged, privileged");
    }

    @ParameterizedTest
    @CsvSource({
        "rbac.create=false, 0, 0",
        "rbac.create=true, 0, 2",
        "'rbac.create=true,rbac.psp.privileged=wide', 1, 2",
        "'rbac.create=true,rbac.psp.nonprivileged=plain', 1, 2",
        "'rbac.create=true,rbac.psp.privileged=wide,rbac.psp.nonprivileged=plain', 2, 2"
    })
    void theHelmTemplateRendersWhatItsValuesAskFor(String values, int roles, int accounts) throws IOException {
        Shell shell = Shell.in(folder);
        assumeTrue(shell.run("sh", "-c", "helm version").exit() == 0, "needs Helm");
        Files.writeString(
                Files.createDirectories(folder.resolve("chart/templates")).resolve("grants.yaml"),
                grant(OBJECTS, "--for", "psp", "--helm"));
        Files.writeString(folder.resolve("chart/Chart.yaml"), "{apiVersion: v2, name: app, version: 1.0.0}");

        shell.run("helm", "lint", "chart", "--set", values).exits(0);
        JsonNode rendered = Json.documents(shell.run("helm", "template", "shop", "./chart", "--set", values)
                .exits(0)
                .out());

        assertThat(Json.texts(rendered, ".items[] | select(.kind == \"Role\") | .rules[].resourceNames[]"))
                .hasSize(roles)
                .allMatch(values::contains);
        assertThat(Json.texts(rendered, ".items[] | select(.kind == \"ServiceAccount\") | .metadata.name"))
                .hasSize(accounts);
        assertThat(Json.texts(rendered, ".items[].metadata.name")).allMatch(name -> name.startsWith("shop-"));
        assertThat(Json.texts(rendered, ".items[].metadata.annotations.note // empty"))
                .allMatch("{{ fail \"a template ran\" }}"::equals)
                .hasSize(accounts / 2);
    }

    private static String grant(List<String> objects, String... flags) {
        return Shell.inRoot()
                .reading(stream(objects))
                .secperm(Stream.concat(Stream.of("grant", "-f", "-"), Stream.of(flags))
                        .toArray(String[]::new))
                .exits(0)
                .out();
    }

    private static String stream(List<String> objects) {
        return objects.stream().map(object -> "---\n" + object + "\n").collect(Collectors.joining());
    }

    private static String deployment(String name, String account, boolean privileged) {
        return "{apiVersion: apps/v1, kind: Deployment, metadata: {name: %1$s}, spec: {selector: {matchLabels: {app: %1$s}}, template: {metadata: {labels: {app: %1$s}}, spec: {serviceAccountName: %2$s, containers: [{name: a, image: x}, {name: b, image: x, securityContext: {privileged: %3$s}}]}}}}"
                .formatted(name, account, privileged);
    }

    @Test
    void aCloneKeepsTheRolesThatItHasInOtherNamespaces() {
        String elsewhere = OBJECTS.get(1)
                .replace("metadata: {name: app}", "metadata: {name: app, namespace: other}")
                .replace("name: app}]", "name: app, namespace: default}]");

        assertThat(Json.texts(
                        Json.documents(grant(
                                Stream.concat(OBJECTS.stream(), Stream.of(elsewhere))
                                        .toList(),
                                "--for",
                                "psp")),
                        ".items[] | select(.metadata.namespace == \"other\") | .roleRef.name, .subjects[].name"))
                .containsExactly("edit", "app-privileged");
    }

    @Test
    void theReleaseThatTheInputWasRenderedWithIsTemplated() {
        assertThat(grant(List.of(deployment("api", "release-name-app", false)), "--for", "psp", "--helm"))
                .contains(".Release.Name `-app`")
                .doesNotContain("release-name");
    }

    @Test
    void aCopiedClusterBindingIsNamedAfterTheReleaseAndItsNamespace() throws IOException {
        Shell shell = Shell.in(folder);
        assumeTrue(shell.run("sh", "-c", "helm version").exit() == 0, "needs Helm");
        List<String> input = List.of(
                deployment("api", "release-name-app", false),
                deployment("agent", "release-name-app", true),
                "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: release-name-view}, roleRef: {kind: ClusterRole, name: view}, subjects: [{kind: ServiceAccount, name: release-name-app, namespace: default}]}");
        Files.writeString(
                Files.createDirectories(folder.resolve("chart/templates")).resolve("grants.yaml"),
                grant(input, "--for", "psp", "--helm"));
        Files.writeString(folder.resolve("chart/Chart.yaml"), "{apiVersion: v2, name: app, version: 1.0.0}");

        String rendered = shell.run("helm", "template", "shop", "./chart", "-n", "east", "--set", "rbac.create=true")
                .exits(0)
                .out();

        assertThat(Json.texts(
                        Json.documents(rendered),
                        ".items[] | select(.kind == \"ClusterRoleBinding\") | .metadata.name"))
                .containsExactly("shop-view-east-app-privileged");
    }

    @Test
    void anAccountNameIsDoubtedWhereTheServerRefusesIt() {
        try (Cluster cluster = new Cluster()) {
            List<String> names = List.of("app.v2", "My_App", "app-", "a..b", "a".repeat(253), "a".repeat(254));
            List<String> notes = Shell.inRoot()
                    .reading(stream(names.stream()
                            .map(name -> deployment("d" + names.indexOf(name), name, false))
                            .toList()))
                    .secperm("grant", "-f", "-", "--for", "psp")
                    .told("note");

            for (String name : names) {
                boolean refused = cluster.shell()
                                .run("kubectl", "create", "sa", name, "-n", cluster.namespace(), "--dry-run=server")
                                .exit()
                        != 0;
                assertThat(notes.stream().anyMatch(note -> note.contains("an account named " + name + ";")))
                        .as(name)
                        .isEqualTo(refused);
            }
        }
    }

    @Test
    void theGrantedSccIsOneThatAdmitsThePod() {
        String plain = deployment("api", "app", false);
        String pinned = plain.replace("{labels:", "{annotations: {openshift.io/required-scc: nonroot-v2}, labels:");
        String root = plain.replace("privileged: false", "runAsUser: 0");
        String granted = ".items[].rules[]?.resourceNames[]";

        assertThat(Json.texts(Json.documents(grant(List.of(pinned), "--for", "scc", "--openshift")), granted))
                .containsExactly("nonroot-v2");
        assertThat(Json.texts(
                        Json.documents(
                                grant(List.of(root), "--for", "scc", "--openshift", "--policy", "privileged=anyuid")),
                        granted))
                .containsExactly("anyuid");
    }

    @Test
    void aFixNamesTheWorkloadThatHasTooMuch() {
        String use =
                "{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: use}, roleRef: {kind: ClusterRole, name: 'system:openshift:scc:privileged'}, subjects: [{kind: ServiceAccount, name: app}]}";

        assertThat(Shell.inRoot()
                        .reading(
                                stream(List.of(deployment("agent", "app", true), deployment("api", "app", false), use)))
                        .secperm("fix", "-f", "-", "--openshift")
                        .err())
                .contains("[account-overprivileged]: Deployment default/api:");
    }
}
