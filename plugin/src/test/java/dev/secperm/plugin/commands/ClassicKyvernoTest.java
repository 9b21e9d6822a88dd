package dev.secperm.plugin.commands;

import static org.assertj.core.api.Assertions.assertThat;

import dev.secperm.harness.Result;
import dev.secperm.harness.Shell;
import dev.secperm.harness.Tree;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Classic rules, through the real kyverno command. */
class ClassicKyvernoTest {
    private static final String APP = """
            ---
            apiVersion: apps/v1
            kind: Deployment
            metadata: {name: %s}
            spec:
              template:
                spec:
                  containers: [{name: app, image: "example.com/app:1", volumeMounts: [{name: key, mountPath: /key}]}]
                  volumes: [{name: key, secret: {secretName: key, defaultMode: 0400}}]
            """;
    private static final String POLICY = """
            ---
            apiVersion: kyverno.io/v1
            kind: ClusterPolicy
            metadata: {name: %s}
            spec:
              validationFailureAction: Enforce
              rules: [{name: r, match: {any: [{resources: {kinds: [Pod]}}]}, %s}]
            """;
    private static final String SETS = "mutate: {patchStrategicMerge: {spec: {securityContext: {+(%s): %d}}}}";
    private static final String WANTS =
            "validate: {message: read-only please, pattern: {spec: {containers: [{securityContext: {readOnlyRootFilesystem: true}}]}}}";
    private static final String RUN = "-f app.yaml --given policy.yaml";

    private Tree tree;

    @BeforeEach
    void write(@TempDir Path folder) {
        Tree.needs("kyverno");
        tree = new Tree(folder);
        tree.write("app.yaml", APP.formatted("a"));
    }

    private Result explain(Shell shell, String policies) {
        tree.write("policy.yaml", policies);
        return shell.secpermOnce(("explain -o json " + RUN).split(" "));
    }

    /** A kyverno that notes each run and the policies that it gets. */
    private Shell watched() {
        String real = tree.shell().run("sh", "-c", "command -v kyverno").out().strip();
        return tree.shell()
                .withOnPath(tree.program(
                        "kyverno",
                        "{ cat \"$2\"; echo; echo run; } >> " + tree.root().resolve("runs") + "; exec " + real
                                + " \"$@\""));
    }

    @Test
    void eachChangeNamesItsPolicy() {
        Result result = explain(
                tree.shell(),
                POLICY.formatted("group", SETS.formatted("fsGroup", 7))
                        + POLICY.formatted("user", SETS.formatted("runAsUser", 8)));

        assertThat(result.texts(".workloads[0].admission.changes[] | .path + \" \" + .by"))
                .containsExactly(
                        "/spec/securityContext/fsGroup ClusterPolicy//group",
                        "/spec/securityContext/runAsUser ClusterPolicy//user");
        assertThat(result.findings()).containsExactly("mode-widened");
    }

    @Test
    void whereOrderDecidesNothingIsKnown() {
        Result result = explain(
                tree.shell(),
                POLICY.formatted("one", SETS.formatted("fsGroup", 7))
                        + POLICY.formatted("two", SETS.formatted("fsGroup", 8)));

        assertThat(result.texts(".workloads[0].admission | .allowed, .changes[]"))
                .containsExactly("null");
        assertThat(result.texts(".notEvaluated[].reason"))
                .hasSize(2)
                .allMatch(reason -> reason.contains("depends on the order"));
    }

    @Test
    void manyWorkloadsShareFewRunsAndARuleThatCallsOutIsNeverSent() {
        tree.write(
                "app.yaml",
                IntStream.range(0, 60).mapToObj(i -> APP.formatted("a" + i)).collect(Collectors.joining()));

        Result result = explain(
                watched(),
                POLICY.formatted("strict", WANTS)
                        + POLICY.formatted("curious", "context: [{name: c, apiCall: {urlPath: /api}}], " + WANTS));

        assertThat(result.exits(1).findings())
                .filteredOn("admission-refused"::equals)
                .hasSize(60);
        assertThat(result.texts(".findings[0].help").get(0)).contains("set readOnlyRootFilesystem: true");
        assertThat(result.texts("[.notEvaluated[].object] | unique[]")).containsExactly("ClusterPolicy//curious");
        assertThat(tree.read("runs")).doesNotContain("apiCall");
        assertThat(tree.read("runs").lines().filter("run"::equals).count()).isBetween(1L, 3L);
    }

    @Test
    void anExceptionIsPassedOn() {
        assertThat(explain(tree.shell(), POLICY.formatted("strict", WANTS) + """
                ---
                apiVersion: kyverno.io/v2
                kind: PolicyException
                metadata: {name: e}
                spec:
                  exceptions: [{policyName: strict, ruleNames: [r, autogen-r]}]
                  match: {any: [{resources: {kinds: [Pod, Deployment], names: ["a*"]}}]}
                """)
                        .exits(0)
                        .texts(".workloads[0].admission.allowed"))
                .containsExactly("true");
    }

    @Test
    void withoutAnAnswerThePolicyIsNotEvaluated() {
        Map<Shell, String> reasons = Map.of(
                tree.shell().with("PATH", "/nonexistent"), "install Kyverno's CLI",
                tree.shell().withOnPath(tree.program("kyverno", "echo nonsense")), "gave no report");

        reasons.forEach((shell, reason) -> assertThat(explain(shell, POLICY.formatted("strict", WANTS))
                        .texts(".workloads[0].admission.allowed, .notEvaluated[].reason"))
                .satisfiesExactly(
                        allowed -> assertThat(allowed).isEqualTo("null"),
                        text -> assertThat(text).contains(reason)));
    }

    @Test
    void aPolicyThatTheCommandSkipsIsNotTakenForPassed() {
        assertThat(explain(
                                tree.shell(),
                                POLICY.formatted(
                                        "bad",
                                        "validate: {message: \"{{ nowhere }}\", deny: {conditions: {all: [{key: \"{{ nowhere }}\", operator: Equals, value: 1}]}}}"))
                        .texts(".workloads[0].admission.allowed, .notEvaluated[].object"))
                .containsExactly("null", "ClusterPolicy//bad");
    }
}
