package dev.secperm.plugin.kubeconfig;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.secperm.plugin.host.Failure;
import dev.secperm.plugin.host.Host;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.Writer;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class ConnectionsTest {
    private static final String CONFIG = """
        current-context: one
        clusters:
        - {name: one, cluster: {server: "https://one.example:6443/", tls-server-name: inner}}
        - {name: plain, cluster: {server: "http://plain.example"}}
        users:
        - {name: one, user: {token: secret, as: boss, as-groups: [bosses]}}
        contexts:
        - {name: one, context: {cluster: one, user: one, namespace: team}}
        - {name: plain, context: {cluster: plain, user: one}}
        """;

    @TempDir
    Path folder;

    @Test
    void theCurrentContextGivesServerLoginAndNamespace() throws IOException {
        Connection connection = resolve(Map.of());

        assertThat(connection.endpoint().server()).hasToString("https://one.example:6443");
        assertThat(connection.endpoint().serverName()).isEqualTo("inner");
        assertThat(connection.login().authorization()).isEqualTo("Bearer secret");
        assertThat(connection.namespace()).isEqualTo("team");
        assertThat(connection.impersonation())
                .containsExactly(Map.entry("Impersonate-Group", "bosses"), Map.entry("Impersonate-User", "boss"));
        assertThat(connection.toString()).doesNotContain("secret");
    }

    @Test
    void flagsOutrankTheFileAndFabric8sVariablesDoNot() throws IOException {
        Connection connection = resolve(
                Map.of("KUBERNETES_NAMESPACE", "x", "KUBERNETES_MASTER", "https://x"),
                "-s",
                "https://two.example",
                "--token",
                "other");

        assertThat(connection.endpoint().server()).hasToString("https://two.example");
        assertThat(connection.endpoint().serverName()).isNull();
        assertThat(connection.login().authorization()).isEqualTo("Bearer other");
        assertThat(connection.namespace()).isEqualTo("team");
    }

    @Test
    void aSuggestedCommandGoesToTheSameServerAsTheSameUserWithoutCredentials() throws IOException {
        Connection connection = resolve(
                Map.of(), "-s", "https://me:pw@two.example", "--token", "other", "--as", "dev", "--as-group", "team");

        assertThat(connection.flags())
                .containsExactly("--server", "https://two.example", "--as", "dev", "--as-group", "team");
    }

    @Test
    void aLoginIsLeftOutOfAnAddressWithoutASchemeToo() {
        assertThat(CommandLine.populateCommand(new ConnectionFlags(), "-s", "me:pw@two.example:6443")
                        .choice())
                .containsExactly("--server", "two.example:6443");
    }

    @Test
    void itAlsoKeepsTheExtrasAndTheTlsFlags() {
        String kept =
                "--certificate-authority ca.crt --tls-server-name inner --client-certificate me.crt --client-key me.key"
                        + " --as-user-extra scope=a --as-user-extra scope=b --insecure-skip-tls-verify";
        ConnectionFlags flags = CommandLine.populateCommand(
                new ConnectionFlags(), (kept + " --token t --username u --password p").split(" ", -1));

        assertThat(String.join(" ", flags.choice())).isEqualTo(kept);
    }

    @Test
    void noCredentialsGoOverPlainHttp() throws IOException {
        assertThat(resolve(Map.of(), "--context", "plain").login().authorization())
                .isNull();
    }

    @ParameterizedTest
    @CsvSource({
        "--context, plian, did you mean \"plain\"",
        "--user, two, no user",
        "--request-timeout, soon, takes seconds"
    })
    void aBadFlagIsRefused(String flag, String value, String message) {
        assertThatThrownBy(() -> resolve(Map.of(), flag, value))
                .isInstanceOf(Failure.class)
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource({"0, 0", "5, 5000", "250ms, 250", "1m30s, 90000", "1.5s, 1500"})
    void timeoutsAreGoDurations(String text, long millis) throws IOException {
        assertThat(resolve(Map.of(), "--request-timeout", text).timeout()).hasMillis(millis);
    }

    @ParameterizedTest
    @CsvSource({
        "api.example, '', true",
        "api.example, *, false",
        "api.example, 'other, example', false",
        "api.example, .api.example, true",
        "api.example, ple, true",
        "api.example, api.example:443, false",
        "api.example, api.example:80, true",
        "10.1.2.3, 10.0.0.0/8, false",
        "11.1.2.3, 10.0.0.0/8, true",
        "[fd00::1], fd00::/8, false",
        "localhost, '', false",
        "127.0.0.2, '', false"
    })
    void noProxyFollowsGo(String server, String noProxy, boolean proxied) throws IOException {
        Connection connection =
                resolve(Map.of("https_proxy", "proxy.example:3128", "NO_PROXY", noProxy), "-s", "https://" + server);

        assertThat(connection.endpoint().proxy()).isEqualTo(proxied ? URI.create("http://proxy.example:3128") : null);
    }

    private Connection resolve(Map<String, String> variables, String... flags) throws IOException {
        Map<String, String> env = new HashMap<>(variables);
        env.put(
                "KUBECONFIG",
                Files.writeString(folder.resolve("config"), CONFIG).toString());
        PrintWriter nowhere = new PrintWriter(Writer.nullWriter());
        Host host = new Host(
                InputStream.nullInputStream(),
                nowhere,
                nowhere,
                Path.of("").toAbsolutePath(),
                env,
                Host.system().terminal());
        return Connections.resolve(CommandLine.populateCommand(new ConnectionFlags(), flags), host, true);
    }
}
