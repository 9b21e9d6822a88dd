package dev.secperm.plugin.commands;

import static org.assertj.core.api.Assertions.assertThat;

import dev.secperm.harness.Result;
import dev.secperm.harness.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A long input is packed, and printed as it is judged. Neither may show in the answer. */
class LongInputTest {

    private static final int WORKLOADS = 410;

    private static final String POLICY = """
            {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: other},
             webhooks: [{name: a.example.com, rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]}]}
            """;

    /** It matches nothing here, but makes the run judge all workloads before it prints one. */
    private static final String UNRELATED = """
            ---
            {apiVersion: kyverno.io/v1, kind: Policy, metadata: {name: p, namespace: elsewhere}, spec: {rules: []}}
            """;

    /** Help is shared only where the input has no policy. */
    private static final String NO_POLICY = "{apiVersion: v1, kind: ConfigMap, metadata: {name: other}}\n";

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"text", "wide", "json", "yaml", "sarif"})
    void printingAsItGoesChangesNothing(String format) throws IOException {
        Files.writeString(folder.resolve("app.yaml"), input());
        Files.writeString(folder.resolve("policy.yaml"), POLICY);
        String[] explain = ("explain -f app.yaml --given policy.yaml --ignore mode-widened -o " + format).split(" ");

        Result inTurn = Shell.in(folder).secperm(explain).exits(2);
        Files.writeString(folder.resolve("policy.yaml"), POLICY + UNRELATED);

        assertThat(inTurn.out())
                .contains("web-408", "program-refuses", "mode-decimal", "dangling-role-ref", "not-judged");
        assertThat(inTurn.told("error")).singleElement().asString().contains("serviceAccountName must be a string");
        assertThat(Shell.in(folder).secperm(explain)).isEqualTo(inTurn);
    }

    @ParameterizedTest
    @MethodSource("alikePods")
    void alikePodsEachGetTheirOwnHelp(String pod, List<String> expected) throws IOException {
        Files.writeString(
                folder.resolve("app.yaml"),
                IntStream.range(0, 210)
                        .mapToObj(i -> "---\n" + pod.replace("INDEX", Integer.toString(i)))
                        .collect(Collectors.joining()));
        Files.writeString(folder.resolve("given.yaml"), NO_POLICY);
        String[] explain = "explain -f app.yaml --given given.yaml".split(" ");

        Result inTurn = Shell.in(folder).secpermOnce(explain).exits(1);
        Files.writeString(folder.resolve("given.yaml"), NO_POLICY + UNRELATED);
        Result atOnce = Shell.in(folder).secpermOnce(explain).exits(1);

        assertThat(helps(inTurn)).hasSize(210).isEqualTo(helps(atOnce));
        assertThat(String.join("\n", helps(inTurn))).contains(expected);
    }

    static Stream<Arguments> alikePods() {
        String replica = """
                {apiVersion: v1, kind: Pod,
                 metadata: {name: web-INDEX, uid: uid-INDEX, ownerReferences: [{kind: ReplicaSet, name: web, controller: true}]},
                 spec: {nodeName: node-INDEX, securityContext: {runAsUser: 5, runAsGroup: 0},
                  volumes: [{name: VOLUME, secret: {secretName: key, defaultMode: 256, items: [{key: k, path: k}]}}],
                  containers: [{name: c, image: x, volumeMounts: [{name: VOLUME, mountPath: /key}]}]}}
                """;
        String keyNamedAfterPod = """
                {apiVersion: v1, kind: Pod, metadata: {name: web-INDEX},
                 spec: {securityContext: {runAsUser: 999, fsGroup: 999},
                  volumes: [{name: key, secret: {secretName: key, defaultMode: 256}}],
                  containers: [{name: c, image: "mongo:8", args: [--keyFile, "/key/$(POD)"],
                   env: [{name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}],
                   volumeMounts: [{name: key, mountPath: /key}]}]}}
                """;
        return Stream.of(
                Arguments.of(replica.replace("VOLUME", "key"), List.of("on volume key")),
                Arguments.of(replica.replace("VOLUME", "kube-api-access-INDEX"), List.of("kube-api-access-209")),
                Arguments.of(keyNamedAfterPod, List.of("a private copy of /key/web-209,")));
    }

    /** Each help, with the lines that continue it. */
    private static List<String> helps(Result result) {
        return Pattern.compile("(?m)^  help: .*(\\R {8}.*)*")
                .matcher(result.out())
                .results()
                .map(MatchResult::group)
                .toList();
    }

    @Test
    void aFixEditsThePackedObjectsInTheirPlace() throws IOException {
        String text = IntStream.range(0, WORKLOADS)
                .mapToObj(i -> deployment(i, "nginx", i % 100 == 7 ? "444" : "0444", ""))
                .collect(Collectors.joining())
                .replace("--keyFile", "--verbose");
        Path file = Files.writeString(folder.resolve("app.yaml"), text);

        Shell.in(folder)
                .secpermOnce("fix", "-f", "app.yaml", "--write", "--unsafe")
                .exits(0);

        assertThat(Files.readString(file)).isEqualTo(text.replace("Mode: 444}", "Mode: 292}  # 0444"));
    }

    private static String input() {
        List<String> modes = List.of("0400", "400", "0444", "0640", "256");
        List<String> extras = List.of(
                "",
                "securityContext: {runAsUser: 999, fsGroup: 999}",
                "securityContext: {runAsUser: 1000}",
                "serviceAccountName: reader");
        return IntStream.range(0, WORKLOADS)
                        .mapToObj(i -> deployment(
                                i,
                                i % 3 == 0 ? "mongo:8" : "example.com/app:" + i % 7,
                                modes.get(i % modes.size()),
                                i == 300 ? "serviceAccountName: 7" : extras.get(i % extras.size())))
                        .collect(Collectors.joining())
                + """
                ---
                {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: reader},
                 roleRef: {kind: Role, name: readr}, subjects: [{kind: ServiceAccount, name: reader}]}
                ---
                {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: reader}, rules: []}
                ---
                {apiVersion: postgresql.cnpg.io/v1, kind: Cluster, metadata: {name: db}, spec: {instances: 3}}
                """;
    }

    private static String deployment(int index, String image, String mode, String extra) {
        return """
                ---
                apiVersion: apps/v1
                kind: Deployment
                metadata:
                  name: web-%d
                  annotations: {secperm.dev/ignore: %s}
                spec:
                  template:
                    spec:
                      %s
                      volumes:
                      - name: key
                        secret: {secretName: key, defaultMode: %s}
                      containers:
                      - name: main
                        image: %s
                        args: [--keyFile, /etc/key/file]
                        volumeMounts: [{name: key, mountPath: /etc/key}]
                """.formatted(index, index % 11 == 0 ? "file-unreadable" : "none", extra, mode, image);
    }
}
