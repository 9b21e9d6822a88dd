package dev.secperm.plugin.commands;

import static org.assertj.core.api.Assertions.assertThat;

import dev.secperm.harness.Result;
import dev.secperm.harness.Shell;
import dev.secperm.harness.Transcript;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every value that starts with MARK is a planted credential. */
class CredentialsTest {
    private static final String POSTGRES = """
        apiVersion: v1
        kind: Pod
        metadata:
          name: pg
          annotations:
            kubectl.kubernetes.io/last-applied-configuration: MARK_ANNOTATION
        spec:
          securityContext: {runAsUser: 999, runAsGroup: 999, fsGroup: 999}
          containers:
          - name: pg
            image: postgres:16
            %s
            volumeMounts:
            - {name: data, mountPath: /var/lib/postgresql/data}
          volumes:
          - {name: data, emptyDir: {}}
        """;

    @TempDir
    Path folder;

    private Shell shell;

    @BeforeEach
    void plant() throws IOException {
        shell = Transcript.prepare(folder);
        List<String> fields = List.of(
                "env: [{name: POSTGRES_PASSWORD, value: MARK_FLOW}]",
                "args: [postgres, -c, password=MARK_WORD, -D, /var/lib/postgresql/data]",
                "command: [sh, -c, 'PGPASSWORD=MARK_SCRIPT postgres -D /var/lib/postgresql/data']",
                "env:\n    - name: PGDATA\n      value: /var/lib/postgresql/data\n    - {name: POSTGRES_PASSWORD, value: MARK_NEXT}");
        for (int i = 0; i < fields.size(); i++) {
            Files.writeString(
                    folder.resolve("leaks/pg" + i + ".yaml"),
                    POSTGRES.formatted(fields.get(i))
                            .replace("  name: pg\n  annotations", "  name: pg" + i + "\n  annotations"));
        }
        Files.writeString(folder.resolve("leaks/policy.yaml"), """
        apiVersion: mutations.gatekeeper.sh/v1
        kind: Assign
        metadata: {name: token}
        spec:
          applyTo: [{groups: [""], versions: [v1], kinds: [Pod]}]
          location: "spec.containers[name: pg].env[name: POSTGRES_PASSWORD].value"
          parameters: {assign: {value: MARK_POLICY}}
        """);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "explain",
                "explain -o wide",
                "explain -o json",
                "explain -o yaml",
                "explain -o sarif",
                "explain --openshift -o wide",
                "explain --path /keys/id_rsa",
                "explain apply --actor ci -o json",
                "fix",
                "fix --color always",
                "fix -o json",
                "fix -o patch --unsafe",
                "fix --write --unsafe",
                "fix apply --actor ci",
                "grant --for scc --helm"
            })
    void noOutputShowsOne(String command) {
        Result result = shell.secpermOnce((command + " -f leaks").split(" "));
        assertThat(result.exit()).as(result.err()).isLessThan(2);
        assertThat(result.out() + result.err()).isNotEmpty().doesNotContain("MARK");
    }

    @Test
    void gitTakesADiffThatStopsShortOfOne() {
        assertApplies("leaks/env.yaml", "git", "apply");
        assertApplies("leaks/args.yaml", "git", "apply");
    }

    @Test
    void whereTheNextLineHoldsOneTheNoteNamesTheFlagThatGitNeeds() {
        assertThat(assertApplies("leaks/pg3.yaml", "git", "apply", "--unidiff-zero")
                        .err())
                .contains("--unidiff-zero");
    }

    @Test
    void aChangedLineThatHoldsOneIsNotShown() {
        Result diff = shell.secperm("fix", "-f", "leaks/pg0.yaml");
        assertThat(diff.out()).isEmpty();
        assertThat(diff.err()).contains("is not shown", "--write");
    }

    private Result assertApplies(String file, String... git) {
        Result diff = shell.secperm("fix", "-f", file);
        String wanted =
                shell.secperm("fix", "-f", file, "--unsafe", "-o", "yaml").out();
        shell.reading(diff.out()).run(git).exits(0);
        assertThat(folder.resolve(file)).hasContent(wanted);
        return diff;
    }
}
