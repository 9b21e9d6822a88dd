package dev.secperm.plugin.commands;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.secperm.harness.Json;
import dev.secperm.harness.Result;
import dev.secperm.harness.Settings;
import dev.secperm.harness.Shell;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A file gives the same report however an editor has saved it. In a run with a cluster, kubectl must also accept or
 * refuse each one as secperm does.
 */
class OrdinaryFilesTest {
    private static final String CLEAN = """
        apiVersion: v1
        kind: Pod
        metadata:
          name: web
        spec:
          securityContext: {runAsUser: 1000, fsGroup: 1000}
          containers:
          - {name: app, image: x, volumeMounts: [{name: key, mountPath: /key}]}
          volumes:
          - name: key
            secret: {secretName: key, defaultMode: 440}
        """;
    private static final String ANSWER =
            "(.workloads[].containers[].files[] | [.path, .mode, .gid]), (.findings[] | [.id, .message]) | tostring";

    @TempDir
    Path folder;

    static Stream<Arguments> forms() {
        String json = Json.yaml(CLEAN).toPrettyString();
        String windows = "\ufeff" + CLEAN.replace("\n", "\r\n");
        return Stream.of(
                Arguments.of("a byte-order mark and CRLF", windows, UTF_8),
                Arguments.of("PowerShell's UTF-16", windows, StandardCharsets.UTF_16LE),
                Arguments.of("UTF-16, big-endian", windows, StandardCharsets.UTF_16BE),
                Arguments.of("empty and comment-only documents", "---\n---\n# nothing\n---\n" + CLEAN + "---\n", UTF_8),
                Arguments.of(
                        "anchors and merge keys",
                        CLEAN.replace("name: web", "name: web\n  x: &ids {runAsUser: 1000}")
                                .replace("{runAsUser: 1000, ", "{<<: *ids, "),
                        UTF_8),
                Arguments.of("duplicate keys", CLEAN.replace("fsGroup: 1000", "fsGroup: 5, fsGroup: 1000"), UTF_8),
                Arguments.of(
                        "null fields",
                        CLEAN.replace("spec:\n", "spec:\n  initContainers:\n")
                                .replace("image: x", "image: x, securityContext: null"),
                        UTF_8),
                Arguments.of(
                        "concatenated JSON",
                        "{\"apiVersion\": \"v1\", \"kind\": \"Service\", \"metadata\": {\"name\": \"s\"}}" + json,
                        UTF_8),
                Arguments.of(
                        "a dump",
                        "apiVersion: v1\nkind: List\nitems:\n- "
                                + (CLEAN.replace(
                                                        "name: web",
                                                        "name: web\n  managedFields: [{manager: kubectl, fieldsV1: {'f:spec': {}}}]")
                                                + "status: {phase: Running}")
                                        .indent(2)
                                        .substring(2),
                        UTF_8));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("forms")
    void itIsReadLikeTheCleanOneAndFixedInItsOwnForm(String name, String text, Charset charset) throws IOException {
        Path file = Files.writeString(folder.resolve("my app.yaml"), text, charset);
        Shell shell = Shell.in(folder);

        assertKubectlExits(0, file);
        assertThat(shell.secperm("explain", "-f", "my app.yaml", "-o", "json")
                        .exits(0)
                        .texts(ANSWER))
                .isEqualTo(shell.reading(CLEAN)
                        .secpermOnce("explain", "-f", "-", "-o", "json")
                        .texts(ANSWER));

        shell.secpermOnce("fix", "-f", "my app.yaml", "--write").exits(0);
        assertThat(Files.readString(file, charset).replaceFirst(" +# 0440", ""))
                .isEqualTo(text.replace(" 440", " 288"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        '  name: web' | '\tname: web'   | a tab
        'kind: Pod'   | 'kind:Pod'      | not valid YAML
        'kind: Pod'   | ''              | it has no kind
        'name: web'   | 'name: *web'    | names no earlier anchor
        'name: web'   | 'name: {{ .x }}' | an unrendered template
        """)
    void whatKubectlRefusesGetsItsCause(String good, String bad, String cause) throws IOException {
        Path file = Files.writeString(folder.resolve("bad.yaml"), CLEAN.replace(good, bad));

        assertKubectlExits(1, file);
        assertThat(Shell.in(folder)
                        .secperm("explain", "-f", "bad.yaml")
                        .exits(2)
                        .err())
                .contains(cause)
                .hasLineCount(1);
    }

    @Test
    void aFolderIsJudgedOnItsManifests() throws IOException {
        writeKustomization();
        Files.writeString(folder.resolve("Chart.yaml"), "{apiVersion: v2, name: app, version: 1.0.0}");
        Files.writeString(folder.resolve("values.yaml"), "kind: Deployment\nreplicas: 2\n");
        Files.writeString(
                Files.createDirectory(folder.resolve("templates")).resolve("pod.yaml"), "{{ include \"pod\" . }}");

        Result result = Shell.in(folder)
                .secperm("explain", "-f", ".", "-R", "-o", "json")
                .exits(0);

        assertThat(result.findings()).containsExactly("mode-decimal");
        assertThat(result.err())
                .contains("kustomization.yaml", "patch.yaml", "Chart.yaml", "values.yaml", "templates")
                .hasLineCount(5);
    }

    private void writeKustomization() throws IOException {
        Files.writeString(folder.resolve("pod.yaml"), CLEAN);
        Files.writeString(
                folder.resolve("patch.yaml"),
                "{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {securityContext: {runAsUser: 7}}}");
        Files.writeString(
                folder.resolve("kustomization.yaml"), "resources: [pod.yaml]\npatches: [{path: patch.yaml}]\n");
    }

    private void assertKubectlExits(int exit, Path file) {
        Settings.optional("kubeconfig")
                .ifPresent(config -> Shell.in(folder)
                        .run("kubectl", "label", "--local", "-f", file.toString(), "a=b", "-o", "name")
                        .exits(exit));
    }
}
