package dev.secperm.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.secperm.harness.Settings;
import dev.secperm.harness.Tree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

/** A CEL policy on 1,000 pods that all differ, beside Kyverno's own command. */
@Isolated
class PolicyBenchmark {
    private static final String POD = """
            ---
            apiVersion: v1
            kind: Pod
            metadata: {name: p%1$d, labels: {app: p%1$d}}
            spec:
              securityContext: {runAsUser: %2$d, runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
              containers:
              - name: app
                image: example.com/app:%1$d
                securityContext: {allowPrivilegeEscalation: %3$s, capabilities: {drop: [ALL]}}
                volumeMounts: [{name: settings, mountPath: /etc/app}]
              volumes: [{name: settings, configMap: {name: p%1$d}}]
            """;

    @Test
    void measure(@TempDir Path folder) throws IOException {
        Tree tree = new Tree(folder);
        tree.write(
                "pods.yaml",
                IntStream.range(0, 1_000)
                        .mapToObj(i -> POD.formatted(i, 1000 + i, i % 10 == 0))
                        .collect(Collectors.joining()));
        // Kyverno's command takes ten seconds for each policy, so one stands for all.
        Files.copy(
                Path.of(
                        Settings.required("upstream"),
                        "kyverno/pod-security-vpol--restricted--disallow-privilege-escalation/policy.yaml"),
                folder.resolve("policies.yaml"));
        Comparison table = new Comparison(tree.shell(), "kyverno apply");
        assertThat(tree.explain("-f pods.yaml --given policies.yaml").texts(".workloads[].admission.violations[].by"))
                .hasSize(100);

        table.add(
                "`explain`, 1,000 pods, one ValidatingPolicy",
                "explain -f pods.yaml --given policies.yaml",
                tree.program("peer", "kyverno apply policies.yaml -r pods.yaml; test $? = 1") + "/peer",
                5);
        table.print("policy-benchmark.md");
    }
}
