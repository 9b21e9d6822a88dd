package dev.secperm.plugin.commands;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.secperm.harness.AnnotatedCase;
import dev.secperm.harness.Growth;
import dev.secperm.harness.Json;
import dev.secperm.harness.Result;
import dev.secperm.harness.Settings;
import dev.secperm.harness.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class FixFilesTest {
    @TempDir
    Path folder;

    static Stream<Path> fixable() throws IOException {
        return AnnotatedCase.all()
                .filter(file -> !new AnnotatedCase(file).header("fixable").isEmpty());
    }

    @ParameterizedTest
    @MethodSource("fixable")
    void aFixableCaseIsCuredKeepsItsCommentsAndIsThenLeftAlone(Path original) throws IOException {
        AnnotatedCase given = new AnnotatedCase(original).copyTo(folder);
        String run = given.header("run").get(0);
        String[] fix = (run.replaceFirst("explain", "fix") + " --write --unsafe").split(" ");

        Shell.in(folder).secpermOnce(fix).exits(0);

        String fixed = Files.readString(given.file());
        assertThat(Shell.in(folder)
                        .secperm((run + " -o json").split(" "))
                        .exits(0)
                        .findings())
                .noneMatch(given.words("expect")::contains);
        assertThat(fixed)
                .contains(Pattern.compile("#.*")
                        .matcher(Files.readString(original))
                        .results()
                        .map(MatchResult::group)
                        .toList());
        Shell.in(folder).secpermOnce(fix).exits(0);
        assertThat(given.file()).hasContent(fixed);
    }

    @ParameterizedTest
    @CsvSource({"'', true", "'sops: {mac: x}', false"})
    void aNewOrderCountsAsAppliedOnlyIfItsFileWasWritten(String more, String applied) throws IOException {
        Files.writeString(folder.resolve("app.yaml"), """
            apiVersion: rbac.authorization.k8s.io/v1
            kind: RoleBinding
            metadata: {name: reader, namespace: shop}
            roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: reader}
            subjects: [{kind: User, name: guest}]
            %s
            ---
            apiVersion: rbac.authorization.k8s.io/v1
            kind: Role
            metadata: {name: reader, namespace: shop}
            rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]
            """.formatted(more));
        Files.writeString(folder.resolve("admin.yaml"), """
            apiVersion: rbac.authorization.k8s.io/v1
            kind: RoleBinding
            metadata: {name: admin, namespace: shop}
            roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: admin}
            subjects: [{kind: User, name: dev}]
            """);

        Result fix = Shell.in(folder)
                .secpermOnce("fix apply -f app.yaml --given admin.yaml --actor dev --write -o json".split(" "));

        assertThat(fix.texts(".fixes[0] | .way, .applied")).containsExactly("reorder", applied);
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n"})
    void gitAppliesTheDiffAndItShowsNoSecret(String newline) throws IOException {
        String text = Files.readString(example("mongodb-keyfile.yaml"))
                .replace("\n", newline)
                .strip();
        Path file = Files.writeString(folder.resolve("my app.yaml"), text);
        Shell shell = Shell.in(folder);

        Result diff = shell.secperm("fix", "-f", "my app.yaml").exits(1);
        assertThat(file).hasContent(text);
        assertThat(diff.out()).doesNotContain("placeholder");
        assertThat(diff.err()).contains("unsafe fix: give container mongod a private copy", "no longer rotates");

        String whole = shell.secperm("fix", "-f", "my app.yaml", "-o", "yaml", "--unsafe")
                .exits(0)
                .out();
        shell.reading(diff.out()).run("git", "apply").exits(0);
        assertThat(Files.readString(file)).isEqualTo(whole.strip());
    }

    @Test
    void anUnsafeFixIsShownButNotMade() throws IOException {
        Path file = Files.copy(example("mongodb-keyfile.yaml"), folder.resolve("app.yaml"));
        Shell shell = Shell.in(folder);

        assertThat(shell.secperm("fix", "-f", "app.yaml", "--write").exits(1).err())
                .contains("left out without --unsafe");
        assertThat(shell.secperm("fix", "-f", "app.yaml", "-o", "patch")
                        .exits(1)
                        .out())
                .isEmpty();
        assertThat(shell.secperm("fix", "-f", "app.yaml", "-o", "json")
                        .exits(1)
                        .texts(".fixes[] | .finding, .safe, .applied"))
                .containsExactly("program-refuses", "false", "false");
        assertThat(file).hasSameTextualContentAs(example("mongodb-keyfile.yaml"));
    }

    @Test
    void writingFollowsALinkAndKeepsTheFilesMode() throws IOException {
        Path file = Files.setPosixFilePermissions(
                Files.copy(example("decimal-mode.yaml"), folder.resolve("real.txt")),
                PosixFilePermissions.fromString("rw-r-----"));
        Path link = Files.createSymbolicLink(folder.resolve("link.yaml"), file);

        Shell.in(folder).secpermOnce("fix", "-f", "link.yaml", "--write").exits(0);

        assertThat(link).isSymbolicLink();
        assertThat(file).content().contains("defaultMode: 288  # 0440\n");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-r-----");
        assertThat(folder.toFile().list()).hasSize(2);
    }

    @Test
    void kubectlAndKustomizeTakeThePatch() throws IOException {
        assumeTrue(Settings.optional("kubeconfig").isPresent(), "needs kubectl");
        Shell shell = Shell.in(folder);
        Files.copy(example("mongodb-openshift.yaml"), folder.resolve("app.yaml"));
        Files.writeString(
                folder.resolve("patch.yaml"),
                shell.secperm("fix", "-f", "app.yaml", "--openshift", "--unsafe", "-o", "patch")
                        .exits(0)
                        .out());
        Files.writeString(
                folder.resolve("kustomization.yaml"), "{resources: [app.yaml], patches: [{path: patch.yaml}]}");
        JsonNode expected = Json.yaml(shell.secperm("fix", "-f", "app.yaml", "--openshift", "--unsafe", "-o", "yaml")
                .out());

        assertThat(shell.run(
                                "kubectl",
                                "patch",
                                "--local",
                                "-f",
                                "app.yaml",
                                "--patch-file",
                                "patch.yaml",
                                "-o",
                                "json")
                        .exits(0)
                        .json())
                .isEqualTo(expected);
        assertThat((JsonNode)
                        Json.yaml(shell.run("kubectl", "kustomize").exits(0).out()))
                .isEqualTo(expected);
    }

    @Test
    void aCopyThatIsToBeWrittenStaysReadableToOtherUsers() {
        Result fixed = Shell.in(folder).reading("""
            {apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {volumes: [{name: v, configMap: {name: site}}],
              containers: [{name: c, image: "nginx:1.27", command: [sed, -i, s/a/b/, /v/config.js], volumeMounts: [{name: v, mountPath: /v}]}]}}
            """).secperm("fix", "-f", "-", "--unsafe", "-o", "yaml");

        assertThat(fixed.exits(0).out()).contains("chmod 0644 /secperm/to/config.js");
    }

    @Test
    void rulesWithOneMistakeAreEachMended() {
        Result fixed = Shell.in(folder).reading("""
            {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: r}, rules: [
              {apiGroups: [""], resources: [pods], resourceNames: [app-*], verbs: [get]},
              {apiGroups: [""], resources: [secrets], resourceNames: ["*"], verbs: [get]},
              {apiGroups: [""], resources: [services], resourceNames: ["*"], verbs: [get]}]}
            """).secperm("fix", "-f", "-", "--unsafe", "-o", "yaml");

        assertThat(Json.query(Json.yaml(fixed.exits(0).out()), ".rules[].resourceNames[]?"))
                .extracting(JsonNode::asText)
                .containsExactly("app-*");
    }

    @Test
    void aPolicyThatRefusesItsOwnDefaultGetsAChangeToo() {
        Result told = Shell.in(folder).reading("""
            ---
            {apiVersion: secperm.dev/v1alpha1, kind: IdentityPolicy, metadata: {name: g}, spec: {fsGroup: {rule: MustRunAs, ranges: [{min: 5, max: 5}]}, onBreakage: Deny}}
            ---
            {apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {volumes: [{name: v, secret: {secretName: s, defaultMode: 256}}],
              containers: [{name: c, image: x, volumeMounts: [{name: v, mountPath: /v}]}]}}
            """).secperm("fix", "-f", "-");

        assertThat(told.exits(1).err())
                .contains("fix: set fsGroup: 5", "IdentityPolicy g instead: set spec.onBreakage: Skip");
    }

    @Test
    void thePolicyBehindAFindingGetsAChangeToo() {
        assertThat(Shell.in(AnnotatedCase.FIELD)
                        .secperm(
                                "fix",
                                "-f",
                                "admission-kubewarden-fsgroup.yaml",
                                "--given",
                                "admission-kubewarden-fsgroup.given.yaml")
                        .err())
                .contains("ClusterAdmissionPolicy fsgroups instead: set spec.settings.rule: MayRunAs");
    }

    @Test
    void withoutATerminalAskingIsAUsageError() {
        assertThat(Shell.inRoot()
                        .secperm("fix", "-f", "examples", "-i")
                        .exits(2)
                        .err())
                .contains("needs a terminal");
    }

    private static Path example(String name) {
        return Settings.root().resolve("examples").resolve(name);
    }

    @Test
    void theJsonReportsHelpNamesTheFix() {
        Result report = Shell.inRoot().secperm("fix", "-f", "examples/mongodb-keyfile.yaml", "-o", "json");

        assertThat(report.texts(".findings[].help"))
                .singleElement()
                .asString()
                .contains(report.texts(".fixes[].summary"));
    }

    @Test
    void writingKeepsHardLinksAndExtendedAttributes() throws IOException {
        Path linked = Files.copy(example("decimal-mode.yaml"), folder.resolve("linked.yaml"));
        Path other = Files.createLink(folder.resolve("other.txt"), linked);
        Path marked = Files.copy(example("decimal-mode.yaml"), folder.resolve("marked.yaml"));
        assumeTrue(Files.getFileStore(marked).supportsFileAttributeView("user"), "needs extended attributes");
        Files.setAttribute(marked, "user:origin", "git".getBytes(UTF_8));
        Shell.in(folder).secpermOnce("fix", "-f", ".", "--write").exits(0);
        assertThat(other).content().contains("defaultMode: 288");
        assertThat(marked).hasSameTextualContentAs(linked);
        assertThat((byte[]) Files.getAttribute(marked, "user:origin"))
                .asString(UTF_8)
                .isEqualTo("git");
        assertThat(folder.toFile().list()).hasSize(3);
    }

    @Test
    void oneStrayCarriageReturnIsNotTheFilesLineEnd() throws IOException {
        Path file = Files.writeString(
                folder.resolve("app.yaml"),
                Files.readString(example("mongodb-keyfile.yaml")).replaceFirst("\n", "\r\n"));
        Shell.in(folder)
                .secpermOnce("fix", "-f", "app.yaml", "--write", "--unsafe")
                .exits(0);
        assertThat(file).content().contains("initContainers").containsOnlyOnce("\r");
    }

    /** The account may well be applied to the namespace that the binding names. */
    @ParameterizedTest
    @CsvSource({"'', 0", "prod, 1"})
    void onlyAStatedNamespaceShowsThatABindingMissesItsAccount(String namespace, int fixes) {
        Result result = Shell.in(folder).reading("""
        {apiVersion: v1, kind: ServiceAccount, metadata: {name: runner}}
        ---
        {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: runner},
          roleRef: {kind: ClusterRole, name: cluster-admin}, subjects: [{kind: ServiceAccount, name: runner, namespace: ci}]}
        """).secperm("fix", "-f", "-", "-n", namespace, "-o", "json");
        assertThat(result.texts(".fixes[].finding")).hasSize(fixes);
        assertThat(result.findings()).hasSize(fixes);
    }

    @ParameterizedTest
    @ValueSource(strings = {"containers", "volumes", "items"})
    void aPodWithHundredsOfFindingsIsCuredWhole(String axis) throws IOException {
        Files.writeString(folder.resolve("app.json"), Growth.manifests(axis, 150));
        Shell.in(folder)
                .secpermOnce("fix", "-f", "app.json", "--write", "--unsafe", "--fail-on", "warning")
                .exits(0);
    }
}
