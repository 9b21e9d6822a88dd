package dev.secperm.plugin.commands;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.secperm.harness.Result;
import dev.secperm.harness.Settings;
import dev.secperm.harness.Shell;
import dev.secperm.harness.Tree;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the recipes promise outside their transcripts. */
class RecipesTest {
    private static final String POD = """
            {apiVersion: v1, kind: Pod, metadata: {name: a, namespace: shop}, spec: {%s, containers: [{name: a, image: a}]}}
            """;

    @ParameterizedTest
    @CsvSource({"'', 1000", "fsGroup: 999, 999", "fsGroup: 0, 0", "fsGroup: 2147483647, 2147483647"})
    void theFsGroupPolicyRefusesNobody(String written, String admitted, @TempDir Path folder) throws IOException {
        String recipes = Files.readString(Settings.root().resolve("docs/recipes.md"));
        int start = recipes.indexOf("# fsgroup-for-all.yaml");
        Tree tree = new Tree(folder);
        tree.write("policy.yaml", recipes.substring(start, recipes.indexOf("```", start)));
        tree.write("pod.yaml", POD.formatted("securityContext: {" + written + "}"));

        assertThat(tree.shell()
                        .secperm("admit", "-f", "pod.yaml", "--given", "policy.yaml")
                        .exits(0)
                        .out())
                .contains("fsGroup: " + admitted);
    }

    @Test
    void openShiftImpliesSccs() {
        Shell shell = Shell.inRoot();
        String file = "examples/shared-account.yaml";
        Result named = shell.secperm("grant", "-f", file, "--openshift", "--for", "scc")
                .exits(0);

        assertThat(shell.secperm("grant", "-f", file, "--openshift")).isEqualTo(named);
        assertThat(shell.secperm("grant", "-f", file).exits(2).err()).contains("say --for psp or --for scc");
    }

    @Test
    void aMissingAccountComesWithItsCommand() {
        String input = POD.formatted("serviceAccountName: operator")
                + "---\n{apiVersion: v1, kind: ServiceAccount, metadata: {name: operator, namespace: other}}";

        assertThat(Shell.inRoot().reading(input).secperm("explain", "-f", "-").out())
                .contains("`kubectl create serviceaccount operator -n shop`");
    }

    @ParameterizedTest
    @CsvSource({"false, knative, true", "true, knative, false", "false, deployment, false"})
    void installTellsOfAnAbsentKnative(boolean served, String host, boolean told) throws IOException {
        HttpServer api = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        api.createContext("/", exchange -> {
            boolean found = served && exchange.getRequestURI().getPath().equals("/apis/serving.knative.dev/v1");
            byte[] body = "{}".getBytes(UTF_8);
            exchange.getResponseHeaders().add("Content-Type", "application/json");
            exchange.sendResponseHeaders(found ? 200 : 404, body.length);
            exchange.getResponseBody().write(body);
            exchange.close();
        });
        api.start();
        try {
            String server = "http://127.0.0.1:" + api.getAddress().getPort();
            Result result = Shell.inRoot()
                    .secpermOnce("install", "--image", "example.com/f:1", "--host", host, "--server", server)
                    .exits(0);

            assertThat(result.err().contains("add --host deployment"))
                    .as(result.err())
                    .isEqualTo(told);
        } finally {
            api.stop(0);
        }
    }
}
