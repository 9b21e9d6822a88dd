package dev.secperm.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.secperm.harness.Settings;
import dev.secperm.harness.Tree;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

/** What a fix through values costs beside one rendering of the chart. */
@Isolated
class ChartBenchmark {
    @TempDir
    Path folder;

    @Test
    void measure() throws IOException {
        Tree tree = new Tree(folder);
        Comparison table = new Comparison(tree.shell(), "helm template");
        tree.shell().run("helm", "create", "starter").exits(0);
        tree.write("my.yaml", """
            podSecurityContext: {runAsUser: 1000, runAsGroup: 1000}
            volumes: [{name: tls, secret: {secretName: tls, defaultMode: 0400}}]
            volumeMounts: [{name: tls, mountPath: /etc/tls}]
            """);
        add(table, tree, "starter", "my.yaml");
        // Further charts are given as CHART=VALUES,CHART=VALUES.
        for (String pair :
                Settings.optional("moreCharts").map(text -> text.split(",")).orElse(new String[0])) {
            add(table, tree, pair.split("=")[0], pair.split("=")[1]);
        }
        table.print("chart-benchmark.md");
    }

    private static void add(Comparison table, Tree tree, String chart, String values) throws IOException {
        String fix = "fix --chart " + chart + " --values " + values;
        assertThat(tree.shell().secpermOnce(fix.split(" ")).out()).contains("+++ ");
        table.add(
                "`fix --chart`, " + Path.of(chart).getFileName(),
                fix,
                "helm template " + chart + " --values " + values,
                20);
    }
}
