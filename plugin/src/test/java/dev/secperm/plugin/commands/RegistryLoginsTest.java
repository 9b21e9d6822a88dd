package dev.secperm.plugin.commands;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.secperm.harness.FakeRegistry;
import dev.secperm.harness.Json;
import dev.secperm.harness.OciLayout;
import dev.secperm.harness.Result;
import dev.secperm.harness.Shell;
import dev.secperm.harness.Tunnel;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Base64;
import java.util.regex.Pattern;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which login goes where. */
class RegistryLoginsTest {
    private static final String PAIR = encoded("me:hunter2");
    private static final String BASIC = "Basic " + PAIR;

    private final OciLayout layout = new OciLayout().add(Json.yaml(Pulls.APP));

    @AutoClose
    private final FakeRegistry registry = new FakeRegistry(layout);

    @AutoClose
    private final FakeRegistry other = new FakeRegistry(layout);

    @TempDir
    Path folder;

    RegistryLoginsTest() throws IOException {}

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            .docker/config.json           | {"auths": {"HOST": {"auth": "PAIR"}}}
            .docker/config.json           | {"auths": {"https://HOST/v1/": {"username": "me", "password": "hunter2"}}}
            .docker/config.json           | {"auths": {"HOST": {}}, "credsStore": "lab"}
            .docker/config.json           | {"credsStore": "absent", "credHelpers": {"HOST": "lab"}}
            .config/containers/auth.json  | {"auths": {"HOST": {"auth": "eDp5"}, "HOST/app": {"auth": "PAIR"}}}
            run/containers/auth.json      | {"auths": {"HOST": {"auth": "PAIR"}}}
            """)
    void aLoginIsFoundWhereItsToolKeepsIt(String file, String content) throws IOException {
        demandBasic();
        Path helper = Files.writeString(folder.resolve("docker-credential-lab"), """
                #!/bin/sh
                [ "$1 $(cat)" = "get %s" ] && echo '{"Username": "me", "Secret": "hunter2"}'
                """.formatted(registry.host()));
        assertThat(helper.toFile().setExecutable(true)).isTrue();

        Pulls.assertRead(pull(home(file, content)));
    }

    @Test
    void aLoginForAnotherPortOrPathIsNotSent() throws IOException {
        demandBasic();

        Result result = pull(docker("{\"127.0.0.1\": {\"auth\": \"PAIR\"}, \"HOST/ap\": {\"auth\": \"PAIR\"}, \""
                + other.host() + "\": {\"auth\": \"PAIR\"}}"));

        Pulls.assertRefused(result, "wants a login");
        assertThat(registry.requests()).noneMatch(line -> line.contains("Basic"));
    }

    @Test
    void aRefusalShowsNothingThatTheRegistryEchoes() throws IOException {
        registry.misbehave(exchange -> exchange.send(
                401, "{\"errors\": [{\"message\": \"hunter2\"}]}", "WWW-Authenticate", "Basic realm=hunter2"));

        Result result = pull(loggedIn());

        Pulls.assertRefused(result, "refuses your login");
        assertThat(result.toString()).doesNotContain("hunter2", PAIR);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {}                                     | GET /token?service=lab&scope=repository%3Aapp%3Apull$
            {"HOST": {"auth": "PAIR"}}             | Basic PAIR$
            {"HOST": {"auth": "c3RhbGU6c3RhbGU="}} | pull$
            {"HOST": {"identitytoken": "hunter2"}} | POST /token .*refresh_token=hunter2
            """)
    void aTokenIsFetchedFromTheRealmForThisRepositoryAlone(String auths, String accepted) throws IOException {
        Pattern wanted = Pattern.compile(accepted.replace("?", "\\?").replace("PAIR", PAIR));
        other.misbehave(exchange -> exchange.send(
                wanted.matcher(other.requests().get(other.requests().size() - 1))
                                .find()
                        ? 200
                        : 403,
                "{\"access_token\": \"granted\"}"));
        registry.misbehave(exchange -> !exchange.authorization().equals("Bearer granted")
                && exchange.send(
                        401,
                        "",
                        "WWW-Authenticate",
                        "Bearer scope=\"repository:all:pull,push\",realm=\"http://" + other.host()
                                + "/token\",service=\"lab\""));

        Pulls.assertRead(pull(docker(auths)));

        assertThat(other.requests()).noneMatch(line -> line.contains("push"));
        assertThat(registry.requests()).noneMatch(line -> line.contains("Basic"));
    }

    @Test
    void aLoginStaysBehindOnARedirectAndAnswersNoChallengeFromThere() throws IOException {
        registry.misbehave(exchange -> !exchange.authorization().equals(BASIC)
                ? exchange.send(401, "", "WWW-Authenticate", "Basic realm=lab")
                : exchange.path().contains("/blobs/")
                        && exchange.send(
                                307,
                                "",
                                "Location",
                                "http://" + other.host() + exchange.path() + "?signature=hunter2"));
        Pulls.assertRead(pull(loggedIn()));

        other.misbehave(exchange ->
                exchange.send(401, "", "WWW-Authenticate", "Bearer realm=\"http://" + other.host() + "/token\""));
        Result result = pull(loggedIn());

        Pulls.assertRefused(result, other.host() + " answers 401");
        assertThat(result.err()).doesNotContain("hunter2");
        assertThat(other.requests()).isNotEmpty().allMatch(line -> line.matches("GET /v2/app/blobs/\\S+"));
    }

    @Test
    void pullSecretsAreUsedOnlyOnRequest() {
        demandBasic();
        String manifests = Pulls.pod(registry.host() + "/app:1")
                + "\n---\n{apiVersion: v1, kind: Secret, metadata: {name: pull}, type: kubernetes.io/dockerconfigjson, data: {.dockerconfigjson: "
                + encoded("{\"auths\": {\"http://" + registry.host().replace("127.", "*.") + "/v2/\": {\"auth\": \""
                        + PAIR + "\"}}}")
                + "}}";

        Pulls.assertRefused(Pulls.explain(Shell.in(folder), "---\n" + manifests), "--pull-secrets");
        Pulls.assertRead(Pulls.explain(Shell.in(folder), "---\n" + manifests, "--pull-secrets"));
    }

    /** The proxy takes the made-up name to a server on loopback, which secperm must then take for a far one. */
    @Test
    void aFarRegistryNeedsATrustedCertificateAndMayNotPointToLoopback() throws IOException, GeneralSecurityException {
        try (FakeRegistry far = new FakeRegistry(layout, certificate("registry.test"));
                Tunnel proxy = new Tunnel(URI.create("https://" + far.host()))) {
            Shell shell = Shell.in(folder)
                    .with("HTTPS_PROXY", proxy.url())
                    .with("NO_PROXY", "")
                    .with("no_proxy", "");
            Shell trusting = shell.with("SSL_CERT_FILE", folder.resolve("tls.crt"));
            String pod = Pulls.pod("registry.test/app:1");

            Pulls.assertRefused(Pulls.explain(shell, pod), "not signed by a trusted authority");
            Pulls.assertRead(Pulls.explain(trusting, pod));
            far.misbehave(exchange -> exchange.send(302, "", "Location", "https://" + other.host() + "/"));
            Pulls.assertRefused(Pulls.explain(trusting, pod), "more private");
            far.misbehave(exchange ->
                    exchange.send(401, "", "WWW-Authenticate", "Bearer realm=\"http://" + other.host() + "/\""));
            Pulls.assertRefused(Pulls.explain(trusting, pod), "more private");
            assertThat(other.requests()).isEmpty();
        }
    }

    private SSLContext certificate(String name) throws IOException, GeneralSecurityException {
        Shell shell = Shell.in(folder);
        shell.run(
                        ("openssl req -x509 -newkey rsa:2048 -nodes -keyout tls.key -out tls.crt -subj /CN=lab -addext subjectAltName=DNS:"
                                        + name)
                                .split(" "))
                .exits(0);
        shell.run("openssl pkcs12 -export -inkey tls.key -in tls.crt -out tls.p12 -passout pass:secret".split(" "))
                .exits(0);
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(
                KeyStore.getInstance(folder.resolve("tls.p12").toFile(), "secret".toCharArray()),
                "secret".toCharArray());
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), null, null);
        return context;
    }

    private void demandBasic() {
        registry.misbehave(exchange -> !exchange.authorization().equals(BASIC)
                && exchange.send(401, "", "WWW-Authenticate", "Basic realm=lab"));
    }

    private Shell loggedIn() throws IOException {
        return docker("{\"HOST\": {\"auth\": \"PAIR\"}}");
    }

    private Shell docker(String auths) throws IOException {
        return home(".docker/config.json", "{\"auths\": " + auths + "}");
    }

    private Shell home(String file, String content) throws IOException {
        Files.createDirectories(folder.resolve(file).getParent());
        Files.writeString(
                folder.resolve(file), content.replace("HOST", registry.host()).replace("PAIR", PAIR));
        return Shell.in(folder)
                .withOnPath(folder)
                .with("HOME", folder)
                .with("XDG_RUNTIME_DIR", folder.resolve("run"))
                .with("XDG_CONFIG_HOME", "")
                .with("DOCKER_CONFIG", "")
                .with("REGISTRY_AUTH_FILE", "");
    }

    private Result pull(Shell shell) {
        return Pulls.explain(shell, Pulls.pod(registry.host() + "/app:1"));
    }

    private static String encoded(String text) {
        return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
    }
}
