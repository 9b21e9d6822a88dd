package dev.secperm.live;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.secperm.harness.Cluster;
import dev.secperm.harness.Json;
import dev.secperm.harness.Lane;
import dev.secperm.harness.NeedsCluster;
import dev.secperm.harness.Result;
import dev.secperm.harness.Settings;
import dev.secperm.harness.Shell;
import dev.secperm.harness.Tunnel;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each way of logging in and of reaching the server, against a real one. */
@ResourceLock(Lane.CLUSTER)
@NeedsCluster
class CredentialsIT {
    @AutoClose
    private static Cluster cluster;

    private static String token;

    @TempDir
    Path folder;

    @BeforeAll
    static void start() {
        cluster = Fixtures.withDemo();
        token = cluster.kubectl("create", "token", "viewer").strip();
    }

    @Test
    void aTokenOrTokenFile() throws IOException {
        Files.writeString(folder.resolve("token"), token + "\n");

        servesTheViewer(explain(config("{token: " + token + "}")));
        servesTheViewer(explain(config("{tokenFile: token}")));
        assertThat(explain(config("{token: expired}")).exits(3).err())
                .contains("refused the credentials")
                .hasLineCount(1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "genrsa -traditional -out user.key 2048",
                "genpkey -algorithm RSA -out user.key",
                "genpkey -algorithm ED25519 -out user.key",
                "ecparam -name prime256v1 -genkey -noout -out user.key",
                "genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-384 -out user.key"
            })
    void aClientCertificate(String makeKey) throws IOException {
        String authority = Settings.required("clientCa");
        Shell.in(folder).run(("openssl " + makeKey).split(" ")).exits(0);
        Shell.in(folder)
                .run(
                        "openssl",
                        "req",
                        "-new",
                        "-x509",
                        "-key",
                        "user.key",
                        "-subj",
                        "/CN=viewer",
                        "-days",
                        "1",
                        "-CA",
                        authority + "/ca.crt",
                        "-CAkey",
                        authority + "/ca.key",
                        "-out",
                        "user.crt")
                .exits(0);

        servesTheViewer(explain(config("{client-certificate: user.crt, client-key: user.key}")));
    }

    @Test
    void anExecCredential() throws IOException {
        Files.writeString(folder.resolve("log in"), """
            #!/bin/sh
            echo 'logging in' >&2
            case $KUBERNETES_EXEC_INFO in *ExecCredential*) ;; *) exit 1 ;; esac
            [ "$1" = 'two words; $HOME' ] || exit 7
            printf '{"apiVersion":"client.authentication.k8s.io/v1","kind":"ExecCredential","status":{"token":"%s"}}' "$TOKEN"
            """).toFile().setExecutable(true);
        String user =
                "{exec: {apiVersion: client.authentication.k8s.io/v1, interactiveMode: Never, command: ./log in, args: ['%s'], env: [{name: TOKEN, value: "
                        + token + "}]}}";

        assertThat(servesTheViewer(explain(config(user.formatted("two words; $HOME"))))
                        .err())
                .isEqualTo("logging in\n");
        assertThat(explain(config(user.formatted("wrong"))).exits(3).err()).contains("failed with exit code 7");
    }

    @Test
    void theFirstOfSeveralKubeconfigsWins() throws IOException {
        Path first = Files.writeString(
                folder.resolve("first"),
                "users: [{name: %s, user: {token: %s}}]"
                        .formatted(cluster.kubeconfig().at("/users/0/name"), token));
        String merged =
                String.join(File.pathSeparator, "/no/such/file", first.toString(), Settings.required("kubeconfig"));

        servesTheViewer(cluster.shell()
                .with("KUBECONFIG", merged)
                .secperm("explain", "pod", "demo", "-n", cluster.namespace(), "-o", "json"));
    }

    @Test
    void theServerMustProveWhoItIs() throws IOException {
        ObjectNode config = config("{token: " + token + "}");
        ObjectNode server = config.withObject("/clusters/0/cluster");

        server.put("tls-server-name", "other.example");
        assertThat(explain(config).exits(3).err()).contains("its certificate is for another name");
        server.remove(List.of("tls-server-name", "certificate-authority-data"));
        assertThat(explain(config).exits(3).err()).contains("not signed by a trusted authority");
        server.put("insecure-skip-tls-verify", true);
        servesTheViewer(explain(config));
    }

    @Test
    void aProxy() throws IOException {
        ObjectNode config = config("{token: " + token + "}");
        ObjectNode server = config.withObject("/clusters/0/cluster");
        try (Tunnel proxy = new Tunnel(URI.create(server.get("server").asText()))) {
            server.put("proxy-url", proxy.url());

            servesTheViewer(explain(config));
            assertThat(proxy.connections()).isPositive();
        }
    }

    private static Result servesTheViewer(Result result) {
        assertThat(result.exits(0).texts(Fixtures.stat("/etc/key/*"))).containsExactly("0440 0:2000");
        return result;
    }

    private static ObjectNode config(String user) {
        ObjectNode config = cluster.kubeconfig();
        config.withObject("/users/0").set("user", Json.yaml(user));
        config.withObject("/contexts/0/context").put("namespace", cluster.namespace());
        return config;
    }

    private Result explain(ObjectNode config) throws IOException {
        return cluster.shell()
                .throughLauncher()
                .with("KUBECONFIG", Files.writeString(folder.resolve("config"), config.toString()))
                .secperm("explain", "pod", "demo", "-o", "json");
    }

    @Test
    void theSystemsTrustStoreIsReadAtRunTime() throws IOException {
        ObjectNode config = config("{token: " + token + "}");
        Path authority = Files.write(
                folder.resolve("trusted.pem"),
                Base64.getDecoder()
                        .decode(config.withObject("/clusters/0/cluster")
                                .remove("certificate-authority-data")
                                .asText()));
        servesTheViewer(cluster.shell()
                .throughLauncher()
                .with("SSL_CERT_FILE", authority)
                .with("KUBECONFIG", Files.writeString(folder.resolve("config"), config.toString()))
                .secperm("explain", "pod", "demo", "-o", "json"));
    }

    @Test
    void anExecCredentialThatIsRefusedIsRunAgain() throws IOException {
        Files.writeString(folder.resolve("login"), """
#!/bin/sh
if [ -e "$0.ran" ]; then rm "$0.ran"; else touch "$0.ran"; TOKEN=expired; fi
printf '{"apiVersion":"client.authentication.k8s.io/v1","kind":"ExecCredential","status":{"token":"%s"}}' "$TOKEN"
""").toFile().setExecutable(true);
        servesTheViewer(explain(config(
                "{exec: {apiVersion: client.authentication.k8s.io/v1, interactiveMode: Never, command: ./login, env: [{name: TOKEN, value: "
                        + token + "}]}}")));
    }

    @Test
    void observingNamesTheVerbThatIsMissing() {
        cluster.kubectl("create", "role", "exec", "--verb=create", "--resource=pods/exec");
        cluster.kubectl("create", "rolebinding", "exec", "--role=exec", "--user=operator");
        cluster.kubectl("create", "rolebinding", "look", "--clusterrole=view", "--user=operator");
        cluster.await(
                "the missing verb",
                () -> cluster.explain("pod", "demo", "--observe", "--as", "operator")
                        .out()
                        .contains("without `get` on pods/exec"));
    }
}
