package dev.secperm.plugin.commands;

import static org.assertj.core.api.Assertions.assertThat;

import dev.secperm.harness.Result;
import dev.secperm.harness.Settings;
import dev.secperm.harness.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code --error} without a cluster. */
class ErrorTextTest {
    private static final String SECOND_REFUSAL = """
        E0102 03:04:06.000000 1 reflector.go:205] "Failed to watch" err="failed to list *v1.Secret: secrets is forbidden: \
        User \\"system:serviceaccount:shop:op\\" cannot list resource \\"secrets\\" in API group \\"\\" at the cluster scope"
        """;

    @TempDir
    Path folder;

    private Shell shell;
    private String written;

    @BeforeEach
    void copyTheExample() throws IOException {
        written = Files.readString(Settings.root().resolve("examples/operator.yaml"));
        Files.writeString(folder.resolve("app.yaml"), written);
        Files.writeString(
                folder.resolve("log"),
                Files.readString(Settings.root().resolve("examples/operator.log")) + SECOND_REFUSAL);
        shell = Shell.in(folder);
    }

    @Test
    void allRefusalsBecomeOneUnsafeChange() {
        shell.secpermOnce("fix", "-f", "app.yaml", "--error-file", "log", "--write")
                .exits(1);
        assertThat(folder.resolve("app.yaml")).hasContent(written);

        Result fixed = shell.secpermOnce(
                        "fix", "-f", "app.yaml", "--error-file", "log", "--write", "--unsafe", "-o", "json")
                .exits(0);

        assertThat(fixed.texts(".fixes[].finding")).containsExactly("request-forbidden");
        assertThat(fixed.texts(".fixes[].costs[]")).anyMatch(cost -> cost.contains("a way to more"));
        assertThat(folder.resolve("app.yaml"))
                .content()
                .contains("verbs: [get, update, create]", "kind: ClusterRoleBinding");
        assertThat(can("list secrets", "-A")).isTrue();
        assertThat(can("get secrets", "-A")).isFalse();
        assertThat(can("get leases", "-A")).isFalse();
        assertThat(shell.secperm("explain", "-f", "app.yaml", "--error-file", "log", "-o", "json")
                        .exits(0)
                        .matchesSchema()
                        .texts(".findings[].severity"))
                .containsExactly("info", "info");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            resources: [leases]                              | resources: [leases, leasecandidates]
            - {kind: ServiceAccount, name: op, namespace: shop} | - {kind: Group, name: system:serviceaccounts:shop}
            """)
    void noOtherResourceOrSubjectGainsTheVerb(String narrow, String wide) throws IOException {
        Files.writeString(folder.resolve("app.yaml"), written.replace(narrow, wide));

        shell.secpermOnce("fix", "-f", "app.yaml", "--can", "create leases", "--write", "--unsafe")
                .exits(0);

        assertThat(can("create leases")).isTrue();
        assertThat(can("create leasecandidates.coordination.k8s.io")).isFalse();
        assertThat(can("create leases", "--actor", "system:serviceaccount:shop:other", "-n", "shop"))
                .isFalse();
    }

    @ParameterizedTest
    @CsvSource({
        "shop:op, escalate, roles",
        "shop:op, impersonate, users",
        "shop:op, bind, clusterroles",
        "kube-system:other, get, pods"
    })
    void whatIsBoundlessOrForAnotherAccountIsNotGranted(String account, String verb, String resource) {
        String error =
                "User \"system:serviceaccount:%s\" cannot %s resource \"%s\" in API group \"\" at the cluster scope"
                        .formatted(account, verb, resource);

        assertThat(shell.secpermOnce("fix", "-f", "app.yaml", "--error", error, "--write", "--unsafe")
                        .exits(1)
                        .err())
                .contains("no fix");
        assertThat(folder.resolve("app.yaml")).hasContent(written);
    }

    @Test
    void aFixForAnAccountNamesItOnce() {
        String account = "{apiVersion: v1, kind: ServiceAccount, metadata: {name: op, namespace: shop}}";

        assertThat(shell.reading(account)
                        .secperm("fix", "-f", "-", "--can", "list pods")
                        .err())
                .contains("error[request-forbidden]: ServiceAccount shop/op may not list pods");
    }

    @ParameterizedTest
    @ValueSource(strings = {"explain", "fix"})
    void theMessageOfInitdbConfirmsItsFinding(String command) {
        String pod = """
                {apiVersion: v1, kind: Pod, metadata: {name: app}, spec: {volumes: [{name: v, persistentVolumeClaim: {claimName: data}}],
                 containers: [{name: c, image: "postgres:17", volumeMounts: [{name: v, mountPath: /var/lib/postgresql/data}]}]}}
                """;
        String error = "initdb: error: directory \"/var/lib/postgresql/data\" exists but is not empty";

        Result told =
                shell.reading(pod).secperm(command, "-f", "-", "--error", error).exits(1);

        assertThat(told.out() + told.err())
                .contains("error[directory-not-empty]", ": set PGDATA to a subdirectory")
                .doesNotContain("if the volume is new");
    }

    @Test
    void aMissingVerbHasItsNearestMiss() {
        assertThat(shell.secperm("explain", "-f", "app.yaml", "--can", "delete leases")
                        .out())
                .contains("allows get, update, but not delete");
    }

    @ParameterizedTest
    @ValueSource(strings = {"explain", "fix"})
    void anApplyTakesNoQuestion(String command) {
        assertThat(shell.secperm(command, "apply", "-f", "app.yaml", "--actor", "u", "--can", "get pods")
                        .exits(2)
                        .err())
                .contains("--can is not for `apply`");
    }

    @Test
    void aTextAloneSaysWhatItShowsAndWhatToRunNext() {
        assertThat(shell.secperm("explain", "--error-file", "log").exits(1).out())
                .contains(
                        "may not list secrets at cluster scope",
                        "kubectl secperm explain serviceaccount/op -n shop --error-file log");
        assertThat(shell.secperm("explain", "--error", "open /data/x: permission denied", "-o", "json")
                        .exits(1)
                        .matchesSchema()
                        .findings())
                .containsExactly("access-denied");
        assertThat(shell.secperm("explain", "--error", "hunter2").exits(2).err())
                .contains("nothing in the error was recognised")
                .doesNotContain("hunter2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE"})
    void aFileWithAByteOrderMarkReadsAlike(String charset) throws IOException {
        byte[] marked = ("\ufeff" + Files.readString(folder.resolve("log")).replace("\n", "\r\n")).getBytes(charset);

        assertThat(shell.reading(marked)
                        .secperm("explain", "-f", "app.yaml", "--error-file", "-", "-o", "json")
                        .findings())
                .hasSize(2);
    }

    @Test
    void aMessageGoesToTheContainerThatMountsItsPathAndElseToNone() {
        String pods = Stream.of("a", "b").map(name -> """
                ---
                {apiVersion: v1, kind: Pod, metadata: {name: %1$s}, spec: {volumes: [{name: v, configMap: {name: c}}],
                 containers: [{name: first, image: x}, {name: second, image: x, volumeMounts: [{name: v, mountPath: /%1$s}]}]}}
                """.formatted(name)).collect(Collectors.joining());
        Function<String, List<String>> placed = error -> shell.reading(pods)
                .secperm("explain", "-f", "-", "--error", error, "-o", "json")
                .texts(".findings[] | .object, .container");

        assertThat(placed.apply("touch: /b/x: Read-only file system")).containsExactly("Pod/default/b", "second");
        assertThat(placed.apply("[pod/a/second] touch: /x: Permission denied"))
                .containsExactly("Pod/default/a", "second");
        assertThat(placed.apply("touch: /x: Permission denied")).containsExactly("Error//text", "null");
    }

    @ParameterizedTest
    @ValueSource(strings = {"cp: can't open '/from/key': Permission denied", "open /from/key: permission denied"})
    void aDeniedReadOnAReadOnlyMountIsFixedAsARead(String error) throws IOException {
        Files.writeString(folder.resolve("app.yaml"), """
                apiVersion: v1
                kind: Pod
                metadata: {name: a}
                spec:
                  securityContext:
                    runAsUser: 999
                    runAsGroup: 999
                  containers: [{name: a, image: x, volumeMounts: [{name: v, mountPath: /from, readOnly: true}]}]
                  volumes: [{name: v, secret: {secretName: s, defaultMode: 256, items: [{key: key, path: key}]}}]
                """);

        shell.secpermOnce("fix", "-f", "app.yaml", "--error", error, "--write").exits(0);

        assertThat(folder.resolve("app.yaml")).content().contains("fsGroup: 999");
    }

    @Test
    void aRefusalByPodSecurityIsReplayedAndFixed() {
        String error = "pods \"op\" is forbidden: violates PodSecurity \"restricted:latest\": runAsNonRoot != true";

        shell.secpermOnce("fix", "-f", "app.yaml", "--error", error, "--write", "--unsafe")
                .exits(0);

        assertThat(folder.resolve("app.yaml")).content().contains("runAsNonRoot: true");
    }

    @Test
    void aRoleCanBeNarrowedToWhatItsActorHolds() throws IOException {
        Files.writeString(
                folder.resolve("given.yaml"),
                written.replace("name: op", "name: ci").replace("""
                  verbs: [get, update]
                """, """
                  verbs: [get]
                - {apiGroups: ["", rbac.authorization.k8s.io, apps], resources: ["*"], verbs: [get, create, patch]}
                """));
        String[] study = "apply -f app.yaml --given given.yaml --actor system:serviceaccount:shop:ci".split(" ");

        shell.secperm(line("explain", study)).exits(1);
        shell.secpermOnce(line("fix --narrow --write --unsafe", study)).exits(0);

        shell.secperm(line("explain", study)).exits(0);
        assertThat(can("get leases")).isTrue();
        assertThat(can("update leases")).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"explain", "explain -o json", "explain -o sarif", "fix", "fix -o json", "explain apply"})
    void aSecretInTheTextReachesNoOutput(String command) throws IOException {
        String error = Files.readString(folder.resolve("log")).replace("err=", "token=hunter2 err=") + """
                password=hunter2 open /data/x: permission denied (retry with hunter2)
                postgres://me:hunter2@db/hunter2: permission denied
                admission webhook "gate.example.com" denied the request: hunter2 is weak
                """;

        Result result = shell.secperm(line(command, "-f", "app.yaml", "--error", error));

        assertThat(result.exits(1).toString()).contains("/data/x").doesNotContain("hunter2");
    }

    private boolean can(String request, String... flags) {
        return shell.secperm(line(
                        "explain -f app.yaml -o json",
                        Stream.concat(Stream.of("--can", request), Stream.of(flags))
                                .toArray(String[]::new)))
                .exits(0)
                .json()
                .at("/can/0/allowed")
                .asBoolean();
    }

    private static String[] line(String start, String... rest) {
        return Stream.concat(Stream.of(start.split(" ")), Stream.of(rest)).toArray(String[]::new);
    }
}
